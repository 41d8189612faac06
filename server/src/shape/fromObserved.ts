import { union } from './combine';
import { isIdLike } from './idLike';
import { unknownIn } from './make';
import type { Counted, Observed } from './observed';
import { lazy, lazyFields, shape, type Objects, type Scalars, type Shape } from './shape';
import { NOWHERE, UNSEEN, type Worlds } from './worlds';

/** Senders fill these with keys of their users' choosing. */
const MAP_NAMES =
  /^(?:meta_?data|labels|annotations|headers|parameters|custom_?fields|properties|attributes|extensions)$/i;

/** The shape of what has been observed so far. It does not follow later changes. */
export function shapeOfObserved(observed: Observed): Shape {
  // What any fixture shows, an unseen payload may have too.
  const andUnseen = (worlds: Worlds, like = worlds): Worlds => (like ? worlds | UNSEEN : NOWHERE);
  const at = (what: Counted): Worlds => observed.worldsOf(what);
  const [booleans, arrays] = [at('true') | at('false'), at('none') | at('one') | at('many')];
  const item = observed.item && !observed.item.all.isEmpty ? shapeOfObserved(observed.item) : unknownIn(UNSEEN);
  return shape({
    absent: andUnseen(observed.lacking),
    null: andUnseen(at('null')),
    true: andUnseen(at('true'), booleans),
    false: andUnseen(at('false'), booleans),
    string: scalarsOf(observed, '', at('string'), observed.worldsOf('otherString')),
    number: {
      ...scalarsOf(observed, 0, at('number'), observed.worldsOf('otherNumber')),
      least: -Infinity,
      long: observed.worldsOf('long'),
    },
    array: {
      none: andUnseen(at('none'), arrays),
      one: andUnseen(at('one'), arrays),
      many: andUnseen(at('many'), arrays),
      item,
    },
    object: at('object') ? objectsOf(observed, andUnseen(at('object'))) : undefined,
    origins: [observed],
  });
}

function scalarsOf<Literal extends string | number>(
  observed: Observed,
  empty: Literal extends string ? '' : 0,
  worlds: Worlds,
  other: Worlds,
): Scalars<Literal> {
  const literals = new Map<Literal, Worlds>();
  for (const [literal, tally] of worlds ? observed.literals : [])
    if (typeof literal === typeof empty) literals.set(literal as Literal, tally.worlds);
  literals.set(empty as Literal, (literals.get(empty as Literal) ?? NOWHERE) | UNSEEN);
  return { worlds: worlds && worlds | UNSEEN, literals, other: other | UNSEEN };
}

function objectsOf(observed: Observed, worlds: Worlds): Objects {
  const field = lazyFields((key) => {
    const inner = observed.fields.get(key);
    // Past the limit on keys, a payload may have had this one before it was listed.
    return inner && union(shapeOfObserved(inner), unknownIn(observed.worldsOf('otherFields') & inner.lacking));
  });
  const keys = [...observed.fields.keys()];
  const rest = lazy(() => unknownIn(UNSEEN | observed.worldsOf('otherFields')));
  return { worlds, basis: 'observed', keys: () => keys, field, rest: isMap(observed, keys) ? rest : undefined };
}

/** Whether the keys are data. If so, to read one that no fixture has is no mistake. */
function isMap(observed: Observed, keys: readonly string[]): boolean {
  if (keys.length === 0 || observed.worldsOf('otherFields') || MAP_NAMES.test(observed.key ?? '')) return true;
  if (keys.filter((key) => /\d{3}/.test(key) || isIdLike(key)).length * 2 > keys.length) return true;
  // Many objects, of which each has keys of its own.
  const objects = keys.length < 8 ? 0 : (observed.tallies.object?.bySource().size ?? 0);
  return objects >= 8 && [...observed.fields.values()].every((field) => field.all.bySource().size * 4 <= objects);
}
