/** What comparisons of shapes can give, and what they then tell about a value. */
import { changed, fieldOf, withField, within, without } from './combine';
import { KINDS, shape, worldsOfKind, type Kind, type Scalars, type Shape } from './shape';
import { NOWHERE, UNSEEN, type Worlds } from './worlds';

export type Constant = string | number | boolean | null;

/** Where a test can pass, and where it can fail. Both may hold in one payload. */
export interface Outcome {
  readonly yes: Worlds;
  readonly no: Worlds;
}

/** The one value that a shape stands for, if it does. */
export function constantOf(value: Shape): { value: Constant } | undefined {
  const { string, number } = value;
  if (value.unknown || value.absent || value.array || value.object || value.function || string?.other || number?.other)
    return undefined;
  if ((string?.literals.size ?? 0) + (number?.literals.size ?? 0) > 1) return undefined;
  if (value.null) return value.true || value.false || string || number ? undefined : { value: null };
  if (value.true || value.false)
    return (value.true && value.false) || string || number ? undefined : { value: value.true !== NOWHERE };
  const [only] = (string?.literals.size ? string : number)?.literals.keys() ?? [];
  return only === undefined ? undefined : { value: only };
}

/** Of two values that are both there. Where either is absent, neither outcome is given. */
export function equality(left: Shape, right: Shape): Outcome {
  const [a, b] = [without(left, 'absent'), without(right, 'absent')];
  const both = a.worlds & b.worlds;
  const [constant, other] = constantOf(b) ? [constantOf(b), a] : [constantOf(a), b];
  if (constant)
    return {
      yes: both & equalTo(other, constant.value).worlds,
      no: both & differentFrom(other, constant.value).worlds,
    };
  const alike = KINDS.reduce(
    (worlds, kind) => worlds | (worldsOfKind(a, kind) & worldsOfKind(b, kind)),
    a.unknown | b.unknown,
  );
  return { yes: both & alike, no: both };
}

/** `<`, `<=`, `>` or `>=` of two values that are both there. */
export function ordering(left: Shape, operator: string, right: Shape): Outcome {
  const both = without(left, 'absent').worlds & without(right, 'absent').worlds;
  const [small, large] = operator.startsWith('<') ? [left, right] : [right, left];
  const holds = (a: number, b: number): boolean => a < b || (a === b && operator.endsWith('='));
  const undecided = without(left, 'number', 'absent').worlds | without(right, 'number', 'absent').worlds;
  let [yes, no] = [undecided, undecided];
  for (const a of rangesOf(small)) {
    for (const b of rangesOf(large)) {
      if (holds(a.least, b.most)) yes |= a.worlds & b.worlds;
      if (!holds(a.most, b.least)) no |= a.worlds & b.worlds;
    }
  }
  return { yes: yes & both, no: no & both };
}

function rangesOf({ number }: Shape): { least: number; most: number; worlds: Worlds }[] {
  if (!number) return [];
  const listed = [...number.literals].map(([value, worlds]) => ({ least: value, most: value, worlds }));
  return [...listed, { least: number.least, most: Infinity, worlds: number.other }];
}

/** The part of a value that can equal a constant. */
export function equalTo(value: Shape, constant: Constant): Shape {
  const { unknown, origins, string, number } = value;
  if (constant === null) return shape({ unknown, origins, null: value.null });
  if (typeof constant === 'boolean')
    return shape({ unknown, origins, [String(constant)]: constant ? value.true : value.false });
  const unlisted =
    typeof constant === 'string' ? string?.other : number && constant >= number.least ? number.other : NOWHERE;
  const worlds = listedAs(value, constant).reduce(
    (all, [, where]) => all | where,
    constant ? (unlisted ?? NOWHERE) : NOWHERE,
  );
  if (typeof constant === 'string')
    return shape({
      unknown,
      origins,
      string: string && { ...string, worlds, literals: new Map([[constant, worlds]]), other: NOWHERE },
    });
  return shape({
    unknown,
    origins,
    number: number && {
      ...number,
      worlds,
      literals: new Map([[constant, worlds]]),
      other: NOWHERE,
      long: number.long & worlds,
    },
  });
}

/** The part of a value that can differ from a constant. */
export function differentFrom(value: Shape, constant: Constant): Shape {
  if (constant === null) return without(value, 'null');
  if (typeof constant === 'boolean') return changed(value, { [String(constant)]: NOWHERE });
  const equal = listedAs(value, constant).map(([literal]) => literal);
  const rest = <Values extends Scalars<string | number>>(values: Values | undefined): Values | undefined => {
    const literals = new Map([...(values?.literals ?? [])].filter(([literal]) => !equal.includes(literal)));
    return (
      values && {
        ...values,
        literals,
        worlds: [...literals.values()].reduce((all, worlds) => all | worlds, values.other),
      }
    );
  };
  if (equal.length === 0) return value;
  return changed(value, typeof constant === 'string' ? { string: rest(value.string) } : { number: rest(value.number) });
}

/** The part of a value that can be of a kind. */
export function ofKind(value: Shape, kind: Kind): Shape {
  return without(value, ...KINDS.filter((other) => other !== kind));
}

/**
 * A value, given something known about what it holds at a path. Lists on the way are left as they are, since the path
 * then stands for many places.
 */
export function refined(value: Shape, path: readonly string[], refine: (held: Shape) => Shape): Shape {
  const [key, ...rest] = path;
  if (key === undefined) return refine(value);
  const needsIt = !refine(shape({ absent: value.worlds })).absent;
  const others = needsIt ? without(value, 'absent', 'null', 'boolean', 'number', 'string', 'function') : value;
  const { object } = value;
  if (!object) return others;
  const before = fieldOf(object, key);
  let after = refined(before, rest, refine);
  // A field that no fixture has is tested for, so payloads yet to come have it. What it holds is not known.
  if (needsIt && !after.worlds) after = shape({ unknown: object.worlds & UNSEEN });
  if (after === before) return others;
  after = changed(after, { builders: before.builders });
  return changed(others, {
    object: { ...withField(object, key, within(after, object.worlds)), worlds: object.worlds & after.worlds },
  });
}

/** A folder named `orders-paid` stands for the event type `orders/paid`. */
export function isLabelOf(label: string, name: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]+/g, '-');
  return plain(label) === plain(name);
}

function listedAs({ string, number }: Shape, constant: string | number): (readonly [string | number, Worlds])[] {
  if (typeof constant === 'string' && string?.role === 'label') {
    return [...string.literals].filter(([literal]) => isLabelOf(literal, constant));
  }
  const worlds = typeof constant === 'string' ? string?.literals.get(constant) : number?.literals.get(constant);
  return worlds ? [[constant, worlds]] : [];
}
