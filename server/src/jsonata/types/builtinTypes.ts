/** What each built-in gives. Most give their declared type, or nothing if their first argument is nothing. */
import {
  changed,
  fieldOf,
  itemOf,
  nullAsNothing,
  union,
  valuesOf,
  within,
  without,
  withoutSource,
} from '../../shape/combine';
import {
  absentIn,
  anyNumberOf,
  booleanIn,
  listIn,
  literalIn,
  numberIn,
  objectIn,
  stringIn,
  unknownIn,
} from '../../shape/make';
import {
  KINDS,
  lazyFields,
  NEVER,
  shape,
  worldsOfKind,
  worldsOfKinds,
  type Kind,
  type Sequence,
  type Shape,
} from '../../shape/shape';
import { NOWHERE, UNSEEN, type Worlds } from '../../shape/worlds';
import type { Builtin } from '../builtins';
import { callablesOf } from './calls';
import { filtered, partsOf } from './filters';
import type { Inference } from './infer';
import { narrow } from './narrowing';
import { bindIn, inNewFrame, variableAt } from './place';
import { arrayOf, collapse, concatenated, flatMapped, itemsIn, leavesOf, lookUp, single } from './sequences';
import { overlaid } from './transforms';
import { truthOf } from './truth';

type CallBack = (target: Shape, args: readonly Shape[], worlds: Worlds) => Shape;

interface Use {
  /** The first argument where it is there. Elsewhere most built-ins give nothing. */
  readonly first: Shape;
  readonly args: readonly Shape[];
  readonly live: Worlds;
  readonly call: CallBack;
  readonly inference: Inference;
}

/** The kinds that a parameter takes, and those that the items of a list for it must have. Nothing always passes. */
export function kindsFor(type: string): { value: readonly Kind[]; items?: readonly Kind[] } {
  if (type === 'any' || type === 'list') return { value: KINDS };
  const kinds = type
    .replace('[]', '')
    .split('|')
    .map((name) => (name === 'list' ? 'array' : name)) as Kind[];
  return type.endsWith('[]') ? { value: [...kinds, 'array', 'absent'], items: kinds } : { value: [...kinds, 'absent'] };
}

/** Whether the context is the first argument: there are too few, or the first is what the second should be. */
export function takesContext(
  { takesContext: can, required, most, parameters }: Builtin,
  args: readonly Shape[],
): boolean {
  if (!can || args.length >= most) return false;
  const [first] = args;
  if (args.length < required || !first) return true;
  const fits = (index: number): boolean =>
    worldsOfKinds(first, kindsFor(parameters[index]?.type ?? 'any').value) !== NOWHERE;
  return !first.origins && !first.unknown && !fits(0) && fits(1);
}

export function applyBuiltin(
  builtin: Builtin,
  args: readonly Shape[],
  live: Worlds,
  call: CallBack,
  inference: Inference,
): Shape {
  const [first = absentIn(live)] = args;
  // Kestra's engine takes null for no list.
  const takesList = /^list$|\[\]$/.test(builtin.parameters[0]?.type ?? '');
  const given = takesList || builtin.name === 'clone' ? nullAsNothing(first) : first;
  const use = { first: without(given, 'absent'), args, live, call, inference };
  const total = TOTAL[builtin.name];
  if (total) return total(given, use);
  const there = use.first.worlds;
  const result = PARTIAL[builtin.name]?.(use) ?? declared(builtin.returns, there);
  const lacking = given.absent | given.unknown;
  return changed(union(result, absentIn(lacking)), {
    collapsed: result.collapsed,
    origins: undefined,
    builders: undefined,
  });
}

function declared(type: string, worlds: Worlds): Shape {
  if (type === 'string') return stringIn(worlds);
  if (type === 'number') return numberIn(worlds);
  if (type === 'boolean') return booleanIn(worlds);
  return type === 'string[]' ? listIn(worlds, stringIn(worlds)) : unknownIn(worlds);
}

/** These answer for nothing too. */
const TOTAL: Readonly<Record<string, (first: Shape, use: Use) => Shape>> = {
  exists: (value, { first }) => booleanIn(first.worlds, value.absent | value.unknown),
  count: (value) => {
    const { none, one, many } = itemsIn(value);
    return union(literalIn(none, 0), literalIn(one, 1), numberIn(many, 2));
  },
  random: (_, { live }) => numberIn(live),
  millis: (_, { live }) => numberIn(live),
  now: (_, { live }) => stringIn(live),
  error: () => NEVER,
  assert: (condition) => absentIn(condition.true | condition.unknown | (condition.worlds & UNSEEN)),
  eval: (_, { live }) => unknownIn(live),
  keys: (value) => {
    const { object, unknown } = leavesOf(value);
    const listed =
      object && !object.rest
        ? union(...object.keys().map((key) => literalIn(object.worlds, key)))
        : stringIn(object?.worlds ?? NOWHERE);
    return withoutSource(collapse(anyNumberOf(value.worlds, union(listed, stringIn(unknown)))));
  },
  lookup: (value, { args: [, key = NEVER] }) =>
    lookUp(value, (object) => {
      const { literals, other = NOWHERE } = key.string ?? {};
      const named = [...(literals ?? [])].map(([name, worlds]) => within(fieldOf(object, name), worlds));
      const any = other | without(key, 'string').worlds;
      return union(...named, any ? within(union(valuesOf(object), absentIn(object.worlds)), any) : NEVER);
    }),
  append: (a, { first, args: [, b = NEVER] }) => {
    const second = without(b, 'absent');
    const both = arrayOf(concatenated(itemsIn(first), itemsIn(second)));
    return withoutSource(union(within(b, a.absent | a.unknown), within(first, b.absent | b.unknown), both));
  },
  zip: (_, { args, live }) => listIn(live, listIn(live, union(...args.map((list) => itemOf(itemsIn(list)))))),
  spread: (value, { live }) =>
    without(value, 'object').worlds || !value.object
      ? unknownIn(live)
      : withoutSource(collapse(anyNumberOf(live, sparse(value)))),
};

const aggregate = ({ first }: Use): Shape => {
  const { none, one, many } = itemsIn(first);
  return union(numberIn(one | many), absentIn(none));
};
const reordered = ({ first }: Use): Shape => arrayOf(itemsIn(first));

/** These give nothing for nothing. */
const PARTIAL: Readonly<Record<string, (use: Use) => Shape>> = {
  max: aggregate,
  min: aggregate,
  average: aggregate,
  reverse: reordered,
  shuffle: reordered,
  clone: ({ first }) => first,
  length: ({ first }) =>
    union(
      literalIn(first.string?.literals.get('') ?? NOWHERE, 0),
      numberIn(without(first, 'string').worlds),
      numberIn(first.string?.worlds ?? NOWHERE, 1),
    ),
  string: ({ first }) =>
    first.object || first.array
      ? stringIn(first.worlds, { encodes: without(first, 'object', 'array').worlds ? undefined : first })
      : stringIn(first.worlds),
  contains: ({ first, args: [, pattern = NEVER] }) =>
    union(booleanIn(first.worlds), absentIn(pattern.absent | pattern.unknown)),
  parseInteger: ({ first }) => union(numberIn(first.worlds), absentIn(first.worlds)),
  toMillis: ({ first, args }) => union(numberIn(first.worlds), absentIn(args.length > 1 ? first.worlds : NOWHERE)),
  boolean: ({ first }) => booleanIn(truthOf(first).yes, truthOf(first).no),
  not: ({ first }) => booleanIn(truthOf(first).no, truthOf(first).yes),
  type: ({ first }) =>
    union(
      ...KINDS.filter((kind) => kind !== 'absent').map((kind) =>
        literalIn(worldsOfKind(first, kind) | first.unknown, kind),
      ),
    ),
  match: ({ first: { worlds } }) => collapse(anyNumberOf(worlds, matchIn(worlds))),
  replace: ({ first: { worlds }, args: [, , replacement], call }) => {
    if (replacement?.function) call(replacement, [unknownIn(worlds)], worlds);
    return stringIn(worlds);
  },
  distinct: ({ first }) => {
    if (!first.array) return first;
    const { none, one, many, item } = first.array;
    // Of a sequence it makes a sequence, in which one item that is left stands bare.
    const fewer: Sequence = { none, one: one | many, many, item };
    const value = union(without(first, 'array'), arrayOf(fewer), within(item, many));
    return changed(value, { collapsed: first.collapsed });
  },
  merge: ({ first }) => {
    const empty = objectIn(first.worlds, {}).object;
    const parts = (without(first, 'array').worlds ? undefined : first.array?.parts) ?? [itemsIn(first)];
    const merged = parts.reduce(
      (under, part) => under && overlaid(under, union(itemOf(part), absentIn(part.none)), false),
      empty,
    );
    return shape({ object: merged });
  },
  sort: (use) => {
    const {
      first,
      args: [, comparator],
      call,
    } = use;
    const item = itemOf(itemsIn(first));
    if (comparator) call(comparator, [item, item], item.worlds);
    return reordered(use);
  },
  map: (use) => {
    const mapped = (items: Sequence): Sequence => {
      const result = callForEach(use, itemOf(items));
      const item = changed(without(result, 'absent'), { collapsed: undefined });
      return flatMapped(items, { ...single(item), none: result.absent | result.unknown });
    };
    return collapse(partsOf(use.first).map(mapped).reduce(concatenated));
  },
  filter: (use) => collapse(passing(use)),
  single: (use) => (use.args.length > 1 ? itemOf(passing(use)) : itemOf(itemsIn(use.first))),
  reduce: ({ first, args: [, step = NEVER, initial], call }) => {
    const items = itemsIn(first);
    const item = itemOf(items);
    const start = union(
      initial ? without(initial, 'absent') : NEVER,
      within(union(item, absentIn(items.none)), initial ? initial.absent | initial.unknown : first.worlds),
    );
    const next = (sofar: Shape): Shape =>
      call(step, [within(sofar, item.worlds), item, numberIn(item.worlds), arrayOf(items)], item.worlds);
    // A second round shows whether the result settles as a plain value. If not, it is not followed further.
    const once = union(start, next(start));
    const isPlain = (value: Shape): boolean => !value.array && !value.object && !value.function;
    const wide = isPlain(once)
      ? union(
          once,
          stringIn(once.string?.worlds ?? NOWHERE),
          numberIn(once.number?.worlds ?? NOWHERE),
          booleanIn(once.true | once.false),
        )
      : union(once, unknownIn(item.worlds));
    const twice = next(wide);
    const isSettled = isPlain(once) && KINDS.every((kind) => !(worldsOfKind(twice, kind) & ~worldsOfKind(wide, kind)));
    return withoutSource(within(isSettled ? union(wide, twice) : union(start, unknownIn(item.worlds)), first.worlds));
  },
  each: ({ first, args: [, callback = NEVER], call }) => {
    const { worlds } = first;
    const value = union(first.object ? valuesOf(first.object) : NEVER, unknownIn(first.unknown));
    return withoutSource(
      collapse(anyNumberOf(worlds, without(call(callback, [value, stringIn(worlds), first], value.worlds), 'absent'))),
    );
  },
  sift: ({ first, args: [, callback = NEVER], call }) => {
    const value = union(first.object ? valuesOf(first.object) : NEVER, unknownIn(first.unknown));
    call(callback, [value, stringIn(first.worlds), first], value.worlds);
    return union(sparse(first), absentIn(first.worlds));
  },
};

function callForEach({ first, args: [, callback = NEVER], call }: Use, item: Shape): Shape {
  return call(callback, [item, numberIn(item.worlds, 0), arrayOf(itemsIn(first))], item.worlds);
}

/** The items for which a callback is true, with what its test shows about them. */
function passing(use: Use): Sequence {
  const [lambda, another] = callablesOf(use.args[1]);
  return filtered(use.first, (item) => {
    const { yes, no } = truthOf(callForEach(use, item));
    const [parameter] = lambda?.kind === 'lambda' && !another && !lambda.node.signature ? lambda.node.parameters : [];
    let known = item;
    if (lambda?.kind === 'lambda' && parameter?.kind === 'variable') {
      const place = { ...inNewFrame(lambda.place), live: item.worlds };
      bindIn(place, parameter.name, item);
      known = variableAt(narrow(lambda.node.body, true, place, use.inference.scopes), parameter.name) ?? item;
    }
    return { passing: within(known, yes | UNSEEN), mayFail: no };
  });
}

/** An object with some of the members of another. */
function sparse({ object, unknown }: Shape): Shape {
  const field = lazyFields((key) => {
    const value = object?.field(key);
    return value && union(value, absentIn(value.worlds));
  });
  return shape({ unknown, object: object && { ...object, field } });
}

function matchIn(worlds: Worlds): Shape {
  return objectIn(worlds, {
    match: stringIn(worlds),
    index: numberIn(worlds),
    groups: listIn(worlds, union(stringIn(worlds), absentIn(worlds))),
  });
}
