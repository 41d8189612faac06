/** Changes in which fields there are, and in their types. */
import { code, listed } from '../../text/words';
import { FORMATS, VALUE_TYPES, type FieldProfile, type Format, type ValueType } from '../profile/profile';
import { OBSERVATIONS_TO_PROVE } from '../profile/verdict';
import { CERTAIN, novelty, shift } from './judge';
import { printShare, printShift, subjectOf, tested, TOO_FEW, TYPE_NAMES, type Place, type Test } from './place';
import { opposite, rateOf, type Share } from './statistics';

const FORMAT_NAMES: Record<Format, string> = {
  'date-time': 'a time with a zone',
  'local-date-time': 'a time without a zone',
  date: 'a date',
  uuid: 'a UUID',
  email: 'an e-mail address',
  url: 'a URL',
  integer: 'a number written as text',
  decimal: 'a number written as text',
};

/** Of the fields of the objects at a place. */
export function presenceTests(place: Place): Test[] {
  const [old, fresh] = [place.before.field, place.after.field];
  const [objects = 0, newObjects = 0] = [old.types.object, fresh.types.object];
  if (objects === 0 || newObjects === 0) return [];
  const keys = [...new Set([...(old.fields?.keys() ?? []), ...(fresh.fields?.keys() ?? [])])];
  // With a payload or two no test can speak. If no field comes and goes within a sample, a plain difference is shown.
  const isUniform = [old, fresh].every(({ fields = new Map<string, FieldProfile>() }) =>
    [...fields.values()].every(({ present, of }) => present === of),
  );
  return keys.flatMap((key) => {
    const path = [...place.path, key];
    const [was, is] = [old.fields?.get(key), fresh.fields?.get(key)];
    const before = { some: was?.present ?? 0, of: objects };
    const after = { some: is?.present ?? 0, of: newObjects };
    const news = was
      ? novelty('absence', place.rarities.absence, place, opposite(before), opposite(after))
      : novelty('field', place.rarities.field, place, before, after);
    const isTentative = news !== CERTAIN && isUniform && !(was && is) && place.isEverywhere;
    const caveat = isTentative ? TOO_FEW : '';
    return tested(isTentative ? CERTAIN : (news ?? shift(place, before, after)), () => {
      const subject = subjectOf(path);
      if (!was) {
        const message = `${subject} is new: it is ${typesOf(is)} in ${printShare(after, path)}.${caveat}`;
        return { path, kind: 'field-added', message, shownBy: commonest(is) };
      }
      if (!is) {
        const message = `${subject} is gone: it is ${printShift(before, after, path)}.${renaming(key, was, place)}${caveat}`;
        return { path, kind: 'field-removed', message, shownBy: 'absent' };
      }
      const isHarmless = rateOf(after) > rateOf(before);
      const message = isHarmless
        ? `${subject} is there more often: ${printShift(before, after, path)}.`
        : `${subject} is absent ${printShift(opposite(before), opposite(after), path)}.`;
      return { path, kind: 'presence-changed', message, isHarmless, shownBy: isHarmless ? undefined : 'absent' };
    });
  });
}

export function typeTests(place: Place): Test[] {
  const { path, rarities } = place;
  const [old, fresh] = [place.before.field, place.after.field];
  const filled = ({ present, types }: FieldProfile): number => present - (types.null ?? 0);
  const tests = VALUE_TYPES.flatMap((type) => {
    // Nulls are tested by themselves, and the other types among what is not null.
    const [before, after] = [old, fresh].map((field) => ({
      some: field.types[type] ?? 0,
      of: type === 'null' ? field.present : filled(field),
    })) as [Share, Share];
    if (type !== 'null' && rateOf(after) <= rateOf(before)) return [];
    const sort = type === 'null' ? 'absence' : 'type';
    const news = novelty(sort, rarities[sort], place, before, after);
    const isSwapped = before.some === 0 && before.of > 0 && after.some === after.of;
    const isTentative = news !== CERTAIN && sort === 'type' && isSwapped && place.isEverywhere;
    return tested(isTentative ? CERTAIN : (news ?? shift(place, before, after)), () => {
      const isHarmless = rateOf(after) < rateOf(before);
      const shown = isHarmless ? commonest(fresh) : type;
      const [was, is] = [old, fresh].map(({ types, present }) => ({ some: types[shown] ?? 0, of: present })) as [
        Share,
        Share,
      ];
      const past =
        was.some > 0
          ? printShare(was, path)
          : `it is ${typesOf(old)} in ${printShare({ some: old.present, of: old.present }, path)}`;
      const message = `${subjectOf(path)} is ${TYPE_NAMES[shown]} in ${printShare(is, path)}; in the profile, ${past}.${isTentative ? TOO_FEW : ''}`;
      return { path, kind: 'type-changed', message, isHarmless, shownBy: shown };
    });
  });
  return place.detail === 'counts' ? tests : [...tests, ...formatTests(place), ...fractionTests(place)];
}

/** Text that always had one form, and now has not. */
function formatTests(place: Place): Test[] {
  const { path } = place;
  const [old, fresh] = [place.before.field, place.after.field];
  const shareOf = ({ strings, types }: FieldProfile, name: string): Share => ({
    some: FORMATS.reduce((sum, one) => sum + (FORMAT_NAMES[one] === name ? (strings?.formats[one] ?? 0) : 0), 0),
    of: (types.string ?? 0) - (strings?.empty ?? 0),
  });
  const names = Object.values(FORMAT_NAMES);
  const name = names.find((one) => rateOf(shareOf(old, one)) === 1);
  if (name === undefined) return [];
  const [before, after] = [opposite(shareOf(old, name)), opposite(shareOf(fresh, name))];
  // People mistype addresses, so only what a program writes is news.
  const isWritten = !/e-mail|URL/.test(name) && old.role !== 'id';
  const news = isWritten ? novelty('type', place.rarities.type, place, before, after) : undefined;
  return tested(news ?? shift(place, before, after), () => {
    const now = names.find((one) => one !== name && shareOf(fresh, one).some * 2 > after.some) ?? 'other text';
    const message = `${subjectOf(path)} is ${now} in ${printShare(after, path)}; in the profile, it is always ${name}.`;
    return { path, kind: 'type-changed', message, shownBy: 'string' };
  });
}

function fractionTests(place: Place): Test[] {
  const { path } = place;
  const [before, after] = [place.before.field, place.after.field].map(({ numbers, types: { number = 0 } }) => ({
    some: number - (numbers?.integers ?? 0),
    of: number,
  })) as [Share, Share];
  if (before.some > 0) return [];
  const news =
    before.of >= OBSERVATIONS_TO_PROVE ? novelty('value', place.rarities.type, place, before, after) : undefined;
  return tested(news ?? shift(place, before, after), () => {
    const message = `${subjectOf(path)} is a fraction in ${printShare(after, path)}; in the profile, it is always an integer.`;
    return { path, kind: 'type-changed', message, shownBy: 'number' };
  });
}

/** A new field beside it that has its type, and is there about as often. */
function renaming(key: string, lost: FieldProfile, { before, after }: Place): string {
  const isAlike = (field: FieldProfile): boolean =>
    commonest(field) === commonest(lost) && Math.abs(field.present / field.of - lost.present / lost.of) < 0.1;
  const only = (one: FieldProfile, other: FieldProfile): string[] =>
    [...(one.fields ?? [])].flatMap(([name, field]) => (!other.fields?.has(name) && isAlike(field) ? [name] : []));
  const [gone, come] = [only(before.field, after.field), only(after.field, before.field)];
  return gone.length === 1 && gone[0] === key && come.length === 1 && commonest(lost) !== 'null'
    ? ` It may have been renamed to ${code(come[0] ?? '')}.`
    : '';
}

function typesOf(field: FieldProfile | undefined): string {
  return listed(
    VALUE_TYPES.flatMap((type) => (field?.types[type] ? TYPE_NAMES[type] : [])),
    6,
    'or',
  );
}

/** Null only if there is nothing else. */
function commonest(field: FieldProfile | undefined): ValueType {
  const countOf = (type: ValueType): number => (type === 'null' ? 0.5 : (field?.types[type] ?? 0));
  return VALUE_TYPES.reduce((most, type) => (countOf(type) > countOf(most) ? type : most));
}
