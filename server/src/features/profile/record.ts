/** The JSON form of a profile, which is a public contract. */
import { quantileOf } from '../../payloads/profile/distribution';
import { fieldsOf, printPath } from '../../payloads/profile/paths';
import {
  FACTS,
  type Distribution,
  type FieldProfile,
  type Location,
  type Profile,
} from '../../payloads/profile/profile';
import { absenceBound, enumOf, verdictOf } from '../../payloads/profile/verdict';
import { histogramOf } from './histogram';
import { mixedFieldsOf } from './mixed';
import { usedFor } from './report';

/** For `JSON.stringify`. `shown` gives the name of a file. */
export function recordOf(profile: Profile, shown: (path: string) => string): object {
  const { deliveries, duplicates, outOfOrder, stale, updatesBeforeCreate, bad, examples, events } = profile;
  const placeOf = ({ path, line }: Location): object => ({ file: shown(path), line });
  return {
    deliveries,
    duplicates,
    outOfOrder,
    stale,
    updatesBeforeCreate,
    bad,
    badRecords: examples.bad.map((record) => ({ ...placeOf(record), message: record.cause })),
    used: Object.fromEntries(FACTS.map((fact) => [fact, usedFor(fact, profile).found])),
    mixed: mixedFieldsOf(profile).flatMap(({ fields, ...where }) =>
      fields.map(({ name, present, of }) => ({ path: name, present, of, ...where })),
    ),
    events: Object.fromEntries(
      [...events].map(([name, { count, duplicates: repeats, payload }]) => {
        const fields = [...fieldsOf(payload)].map(({ path, field }) => [printPath(path), fieldRecord(field)] as const);
        return [name, { count, duplicates: repeats, types: payload.types, fields: Object.fromEntries(fields) }];
      }),
    ),
  };
}

function fieldRecord(field: FieldProfile): object {
  const { present, of, payloads, types, role, trues, numbers, strings, lists } = field;
  const verdict = verdictOf(field);
  const hasSpread = role !== 'id' && role !== 'time';
  return {
    present,
    of,
    payloads,
    nonEmpty: lists?.nonEmpty,
    types,
    verdict,
    absenceBound: verdict === 'optional' ? undefined : absenceBound(of),
    role,
    values: enumOf(field)?.map(([value, count]) => ({ value, count })),
    trues,
    empty: strings?.empty || undefined,
    formats: strings && Object.keys(strings.formats).length > 0 ? strings.formats : undefined,
    numbers: hasSpread ? spreadRecord(numbers?.distribution) : undefined,
    numericTexts: hasSpread ? spreadRecord(strings?.distribution) : undefined,
    lengths: spreadRecord(lists?.lengths),
  };
}

function spreadRecord(distribution: Distribution | undefined): object | undefined {
  if (!distribution) return undefined;
  const { count, min, max, mean } = distribution;
  const [median, p95] = [0.5, 0.95].map((share) => quantileOf(distribution, share));
  return { count, min, max, mean, median, p95, histogram: histogramOf(distribution) };
}
