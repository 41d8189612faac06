/** Chains of steps, filters, sorts and groups, typed the way the engine arranges and evaluates them. */
import { changed, itemOf, sequenceUnion, union, within, without } from '../../shape/combine';
import { absentIn, anyNumberOf, numberIn, objectIn, unknownIn } from '../../shape/make';
import { NEVER, shape, worldsOfSequence, type Sequence, type Shape } from '../../shape/shape';
import { NOWHERE, UNSEEN } from '../../shape/worlds';
import { chainParentOf, subtree, type Node } from '../ast';
import { chainOf, startsWithArray, type Chain, type Step } from './chains';
import { inferGrouping } from './constructors';
import { asFilterInput, filtered, itemAt, literalIndexOf, partsOf, pickedByPosition } from './filters';
import type { Inference } from './infer';
import { narrow } from './narrowing';
import { bindIn, contextAt, forEachItem, inNewFrame, type Context, type Place } from './place';
import {
  arrayOf,
  collapse,
  concatenated,
  contribution,
  flatMapped,
  itemsIn,
  lookUpName,
  nothingIn,
  single,
  someOf,
} from './sequences';
import { truthOf } from './truth';

export function inferChain(node: Node, outer: Place, inference: Inference): Shape {
  const chain = chainOf(node);
  const [only] = chain.steps;
  if (!only) return NEVER;
  const bindsVariables = chain.steps.some(({ attached }) => attached.some(({ kind }) => kind !== 'filter'));
  const place = bindsVariables ? inNewFrame(outer) : outer;
  // With `@`, `#` or `%`, the engine keeps one stream of tuples in place of nested results.
  const firstOwn = chain.steps.find(({ base, attached }) => base.kind !== 'parent' || attached.length > 0)?.base;
  // A `%` that starts the path refers to a step outside it.
  const looksBack = (part: Node): boolean =>
    part.kind === 'parent' && firstOwn !== undefined && part.start >= firstOwn.start;
  const isStream = bindsVariables || (inference.usesParent && subtree(node).some(looksBack));
  const value = chain.isPath
    ? inferPath(chain, place, isStream, inference)
    : inferAttached(only, chain.isKept, place, inference);
  if (!chain.group) return value;

  // Over a stream, variables hold the values of a whole group.
  const { variables } = place.frame;
  if (bindsVariables)
    for (const [name, one] of variables)
      variables.set(name, union(one, arrayOf(anyNumberOf(one.worlds, itemsIn(one).item)), absentIn(one.worlds)));
  const ungrouped = value.collapsed?.item.array ? sequenceUnion([itemsIn(value), value.collapsed]) : itemsIn(value);
  const input = value.array
    ? sequenceUnion([
        ungrouped,
        single(within(shape({ array: value.array }), chain.isPath && mayNest(chain) ? value.worlds : NOWHERE)),
      ])
    : ungrouped;
  const grouped = inferGrouping(chain.group.pairs, input, place, inference.infer, inference.task);
  // The engine applies what follows a group before it, or to a part of the chain only.
  return node === chain.group
    ? union(grouped, objectIn(isStream ? input.none : NOWHERE, {}))
    : unknownIn(grouped.worlds);
}

function mayNest({ steps }: Chain): boolean {
  return steps.at(-1)?.base.kind !== 'name';
}

/** A value that is no path, with filters or `[]` after it. */
function inferAttached(step: Step, isKept: boolean, place: Place, inference: Inference): Shape {
  const base = inference.infer(step.base, place);
  const { value, items } = applyAttached(step, base, place, undefined, inference);
  // A filter gets the results of a call before a lone list among them is unwrapped.
  if (step.base.kind === 'call' && step.attached.length > 0 && base.collapsed?.item.array)
    return unknownIn(base.worlds);
  if (!isKept) return value;
  // `[]` keeps a sequence that this very node made. Any other value has been collapsed already.
  if (items) return collapse(items, true);
  if (
    step.attached.length === 0 &&
    ['variable', 'block', 'string', 'literal', 'array', 'object'].includes(step.base.kind)
  )
    return value;
  const builtin = step.base.kind === 'call' ? inference.scopes.builtinOf(step.base.callee) : undefined;
  // These two only hand on the sequence that their argument was made from.
  const isSequence = builtin && builtin.name !== 'distinct' && builtin.name !== 'clone' && step.attached.length === 0;
  if (isSequence && value.collapsed)
    return union(collapse(value.collapsed, true), absentIn(value.absent), within(value, value.unknown));
  const kept = collapse(single(without(value, 'absent')), true);
  return union(value, kept);
}

function inferPath(chain: Chain, place: Place, isStream: boolean, inference: Inference): Shape {
  const { steps, isKept } = chain;
  const { context } = place;
  const start = contextAt(place);
  const first = steps[0]?.base;
  const isWhole = context.isWrapped || first?.kind === 'variable' || !start.array;
  let items = isWhole ? single(start) : itemsIn(asFilterInput(start));
  let parent = context.parent;
  let value = NEVER;
  // Arrangements whose result follows from accidents of the engine are left unknown.
  let isIrregular =
    isKept &&
    steps.some(({ base, attached }) => base.kind === 'sort' || attached.some(({ kind }) => kind === 'position'));
  let empty = NEVER;
  // Those of a constructed list that the path starts with.
  let parts: readonly Sequence[] = [];
  for (const [index, step] of steps.entries()) {
    const { base, attached } = step;
    const isLast = index === steps.length - 1;
    const input = items;
    const at = index === 0 && base.kind === 'variable' ? place : forEachItem(place, itemOf(input), parent);
    if (base.kind === 'sort') {
      for (const term of base.terms) inference.infer(term.value, at);
      const sorted = applyAttached(step, arrayOf(input), place, parent, inference);
      items = attached.length > 0 ? (sorted.items ?? itemsIn(sorted.value)) : input;
      // A sort of several items gives a plain list.
      value = attached.length > 0 && !sorted.items ? sorted.value : collapse(items, isKept);
      isIrregular ||= input.item.array !== undefined || steps[index - 1]?.base.kind === 'array';
      continue;
    }

    // An array constructor at the start is evaluated once, on all of the context.
    const isOnce = index === 0 && base.kind === 'array' && steps[1]?.base.kind !== 'sort' && steps.length > 1;
    const whole = isOnce
      ? { ...place, context: start.array && !context.isWrapped ? context : { value: start, isWrapped: true, parent } }
      : at;
    const found = inferBase(base, whole, inference);
    const own =
      base.kind === 'array' && index > 0 && found.array
        ? changed(found, { array: { ...found.array, mayBeNested: true } })
        : found;
    const next =
      base.kind === 'name' || base.kind === 'string' || base.kind === 'wildcard'
        ? at.context
        : base.kind === 'parent'
          ? parent?.parent
          : undefined;
    const applied = applyAttached(step, own, { ...place, live: own.worlds }, next, inference);
    const result = applied.value;
    const isRow = own !== found && attached.length === 0;
    // In a stream, a filter picks among the results of all items.
    const picked =
      isStream && attached.some((part) => part.kind === 'filter' && literalIndexOf(part.predicate) !== undefined)
        ? someOf(itemsIn(own))
        : applied.items;
    const each = picked ?? (isRow ? single(result) : contribution(result));
    items = isOnce ? (applied.items ?? itemsIn(result)) : flatMapped(input, each);
    const isByParts = index === 1 && parts.length > 1 && base.kind === 'block' && !attached[0] && !result.array;
    if (isByParts) {
      const given = (part: Sequence): Shape => inferBase(base, forEachItem(place, itemOf(part), parent), inference);
      items = parts.map((part) => flatMapped(part, itemsIn(given(part)))).reduce(concatenated);
    }
    if (index === 0 && (isOnce || base.kind === 'variable') && !attached[0] && !isStream) parts = partsOf(result);
    if (isOnce) empty = arrayOf(nothingIn(items.none));
    isIrregular ||=
      (isOnce && attached.length > 0) ||
      (base.kind === 'block' && index === 0 && startsWithArray(base)) ||
      (isStream &&
        (each.item.array !== undefined || own.array?.item.array !== undefined || result.array?.mayBeNested === true));
    if (attached.some(({ kind }) => kind === 'focus'))
      items = { ...items, item: within(input.item, items.one | items.many) };
    else parent = next;
    if (isLast && isByParts) value = collapse(items, isKept);
    else if (isLast) value = valueOfLastStep(input, applied.items ? undefined : result, each, isKept, isRow);
    if (isStream) items = anyNumberOf(worldsOfSequence(items), itemOf(items));
  }
  if (isIrregular) return unknownIn(place.live);
  if (empty.worlds) value = changed(union(value, empty), { collapsed: value.collapsed });
  return isStream
    ? union(
        collapse(items, isKept),
        value.array && !steps.some(({ attached }) => attached.some(({ kind }) => kind === 'focus'))
          ? shape({ array: value.array })
          : NEVER,
      )
    : value;
}

/** If one item alone gives a result and that is a list, it is the path's value as it stands. */
function valueOfLastStep(
  input: Sequence,
  result: Shape | undefined,
  each: Sequence,
  isKept: boolean,
  isRow: boolean,
): Shape {
  const all = flatMapped(input, each);
  const array = result?.array;
  if (!result || !array || (isRow && isKept)) return collapse(all, isKept);
  const fromSeveral = flatMapped({ ...input, one: NOWHERE }, each);
  const alone = within(result, input.one);
  const asItStands = within(shape({ array }), input.one | (input.many & (result.absent | result.unknown)));
  const bare = collapse(itemsIn(array.mayBeKept ? alone : without(alone, 'array')), isKept);
  const wrapped = isKept && array.mayBeNested ? collapse(single(asItStands), true) : NEVER;
  const value = union(collapse(fromSeveral, isKept), bare, asItStands, wrapped);
  return changed(value, {
    origins: input.many ? undefined : result.origins,
    builders: result.builders,
    collapsed: input.many ? all : result.collapsed,
  });
}

function inferBase(base: Node, place: Place, inference: Inference): Shape {
  // In a path, a string is a name too.
  const name = base.kind === 'name' ? base.name : base.kind === 'string' && isInPath(base) ? base.value : undefined;
  if (name === undefined) return inference.infer(base, place);
  const found = lookUpName(contextAt(place), name);
  // A name that stands alone is noted as an expression, with the value of its path.
  return chainParentOf(base) ? inference.note(base, place, found) : found;
}

function isInPath(node: Node): boolean {
  const parent = chainParentOf(node);
  return parent !== undefined && (parent.kind === 'path' || isInPath(parent));
}

/** Gives the sequence too if a filter made the value from one. */
function applyAttached(
  { attached }: Step,
  base: Shape,
  place: Place,
  parent: Context | undefined,
  inference: Inference,
): { value: Shape; items?: Sequence } {
  let value = base;
  let items: Sequence | undefined;
  for (const part of attached) {
    if (part.kind !== 'filter') {
      const bound = part.kind === 'focus' ? itemOf(itemsIn(value)) : numberIn(place.live, 0);
      if (part.variable.kind === 'variable')
        inference.note(part.variable, place, bindIn(place, part.variable.name, bound));
      continue;
    }
    const input = items ? arrayOf(items) : value;
    const index = literalIndexOf(part.predicate);
    if (index === undefined) {
      // After `@`, a filter sees the context that the step had.
      const focused = attached.some(({ kind, end }) => kind === 'focus' && end <= part.end) ? parent : undefined;
      items = filterBy(part.predicate, input, place, parent, focused, inference);
      // A chain of filters takes a lone list that was picked by position apart.
      value = items.item.array && attached.length > 1 ? unknownIn(base.worlds) : collapse(items);
      if (value.unknown === base.worlds && items.item.array && attached.length > 1) items = undefined;
    } else {
      [value, items] = [itemAt(input, index), undefined];
    }
    if (chainParentOf(part)) inference.note(part, place, value);
  }
  return { value, items };
}

function filterBy(
  predicate: Node,
  input: Shape,
  place: Place,
  parent: Context | undefined,
  focused: Context | undefined,
  inference: Inference,
): Sequence {
  const tests: Shape[] = [];
  const passing = filtered(asFilterInput(input), (item) => {
    const at = focused ? { ...place, context: focused, live: item.worlds } : forEachItem(place, item, parent);
    const test = inference.infer(predicate, at);
    tests.push(test);
    const { yes, no } = truthOf(test);
    // In unseen payloads any item may pass, but nothing does not become an item there.
    const live = yes | (without(item, 'absent').worlds & UNSEEN);
    return {
      passing: within(focused ? item : narrow(predicate, true, at, inference.scopes).context.value, live),
      mayFail: no,
    };
  });
  if (tests.length === 0) inference.infer(predicate, forEachItem(place, NEVER, parent));
  const test = union(...tests);
  return test.number || test.array || test.unknown
    ? sequenceUnion([passing, pickedByPosition(asFilterInput(input), test)])
    : passing;
}
