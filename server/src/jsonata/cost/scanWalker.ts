/**
 * Follows an expression, and notes each list that is gone through again for each item of a loop.
 *
 * Every value belongs to some of the loops around it: an order's lines belong to the loop over orders, and `$$.customers`
 * to none. To go through a list inside a loop that it does not belong to is a rescan.
 */
import { argumentsOf, childrenOf, type Node, type NodeOf, type Pair } from '../ast';
import { AGGREGATES, ITERATORS } from '../builtins';
import type { Scopes } from '../scopes';
import {
  FIXED,
  isLong,
  likelihoodOf,
  itemOf,
  keysOf,
  listOf,
  widest,
  type Context,
  type Extent,
  type Knowledge,
  type Loop,
} from './extent';
import { Follower, type Place as PlaceOf } from './follower';
import { isPosition, picksFew, showsList, startsPath } from './stepForms';

export interface Scan {
  /** What goes through the list: a step, a filter, a sort, a group, a call or `in`. */
  readonly site: Node;
  /** The outermost loop that repeats it. */
  readonly loop: Node;
  /** Whether the list is the context of a path, whose first step is the site. */
  readonly isOfContext: boolean;
  /** Why it costs little, if it does: the engine takes no step for an item, the list is one item's, or it may be no list. */
  readonly relief: 'native' | 'nested' | 'unsure' | undefined;
}

type Place = PlaceOf<Context, Loop>;

/** Where a chain of steps has got to. */
interface Stream {
  /** The context of the next step, and the loops that repeat it. */
  readonly place: Place;
  readonly value: Extent;
}

/** They give a list of the items that they get. */
const REARRANGERS = new Set('sort reverse shuffle distinct append zip spread'.split(' '));
const NATIVE_SCANS = new Set([...AGGREGATES, ...REARRANGERS, 'merge', 'lookup', 'keys', 'string']);

export class ScanWalker extends Follower<Extent, Context, Loop> {
  readonly scans: Scan[] = [];
  protected readonly unknown: Extent = FIXED;
  protected readonly constant: Extent = FIXED;
  /** A function that searches a list, and calls itself for each find, is a loop around its own search. */
  protected override readonly reentries = 1;

  constructor(
    scopes: Scopes,
    private readonly knowledge: Knowledge,
    private readonly root: Extent,
    private readonly usedAsLists: Set<string>,
  ) {
    super(scopes);
  }

  visit(node: Node, place: Place): Extent {
    const { context, loops } = place;
    switch (node.kind) {
      case 'variable':
        return node.name === '$' ? this.root : node.name === '' ? context.value : this.named(node);
      case 'hole':
        return this.knowledge.isFixed(node) ? FIXED : { isList: 'maybe', owner: 0 };
      case 'parent':
        return { isList: 'no', owner: Math.max(0, loops.length - 1) };
      case 'object':
        return this.group(node, node.pairs, context.value, place);
      case 'lambda':
        return this.functionOf({ lambda: node, context });
      case 'call':
        return this.call(node, place);
      case 'bind':
        return this.bind(node, place);
      case 'block':
        return node.expressions.map((part) => this.visit(part, place)).at(-1) ?? FIXED;
      case 'binary':
        return node.operator === '~>' ? this.piped(node, place) : this.binary(node, place);
      case 'name':
      case 'wildcard':
      case 'descendants':
        return this.chainOf(node, place);
      case 'transform':
        return FIXED;
      default: {
        if (node.kind === 'path' || 'subject' in node) return this.chainOf(node, place);
        const parts = childrenOf(node).map((child) => this.visit(child, place));
        return this.either(node.kind === 'condition' ? parts.slice(1) : parts);
      }
    }
  }

  protected either(extents: readonly Extent[]): Extent {
    return widest(extents) ?? FIXED;
  }

  protected valueOf({ value }: Context): Extent {
    return value;
  }

  protected applyBuiltin(name: string, args: readonly Extent[], site: Node, loops: readonly Loop[]): Extent {
    const [first = FIXED, callback = FIXED, initial = FIXED] = args;
    if (ITERATORS.has(name) && callback.callables) {
      const isOverKeys = name === 'each' || name === 'sift';
      const list = isOverKeys ? keysOf(first) : this.asList(first);
      const inner = this.iterate(list, site, loops);
      const item = itemOf(isOverKeys ? { isList: 'maybe', owner: first.owner } : list, inner, loops);
      const position = { ...FIXED, sizedBy: list };
      const given =
        name === 'reduce' ? [initial, item, position, list] : [item, name === 'sort' ? item : position, list];
      const result = this.apply(callback, given, site, inner);
      if (name === 'reduce') return { ...result, owner: loops.length };
      const kept = listOf(name === 'map' || name === 'each' ? result : item, inner, loops);
      return name === 'single' || name === 'sift' ? { ...kept, isList: 'no', isTyped: true } : kept;
    }
    const list = AGGREGATES.has(name) || (REARRANGERS.has(name) && name !== 'append') ? this.asList(first) : first;
    if (NATIVE_SCANS.has(name) && list.isList === 'yes') this.note(list, site, loops, { isNative: true });
    if (name === 'count') return { ...FIXED, sizedBy: this.asList(first) };
    if (name === 'distinct' && list.path && this.knowledge.hasFewValuesAt(list.path)) return FIXED;
    if (REARRANGERS.has(name)) return this.either([list, ...args.slice(1)]);
    if (name === 'merge') return { isList: 'no', owner: list.owner, sizedBy: list.fields ? undefined : list };
    if (name === 'keys') return keysOf(first);
    if (name !== 'lookup')
      return { ...FIXED, sizedBy: name === 'floor' || name === 'ceil' ? first.sizedBy : undefined };
    const key = site.kind === 'call' ? argumentsOf(site).at(-1) : undefined;
    return key?.kind === 'string' ? this.field(first, key.value) : { isList: 'maybe', owner: loops.length };
  }

  private binary(node: NodeOf<'binary'>, place: Place): Extent {
    const [left, right] = [this.visit(node.left, place), this.visit(node.right, place)];
    if (node.operator === '??' || node.operator === '?:') return this.either([left, right]);
    if (node.operator === 'in' && right.isList === 'yes') this.note(right, node, place.loops, { isNative: true });
    const sizedBy = right.sizedBy ?? left.sizedBy;
    if (node.operator !== '..') return '+-*/'.includes(node.operator) ? { ...FIXED, sizedBy } : FIXED;
    // From one position to another, such as `[$i - 1..$i + 1]`, is a window of a fixed size.
    return sizedBy && !(left.sizedBy && left.sizedBy === right.sizedBy) ? { ...sizedBy, path: undefined } : FIXED;
  }

  private piped(node: NodeOf<'binary'>, place: Place): Extent {
    const { left, right } = node;
    if (right.kind !== 'transform') return this.chain(node, place);
    const value = this.visit(left, place);
    const matches = this.visit(right.location, { ...place, context: { value } });
    const inner = this.enter(matches, node, place.loops);
    for (const clause of childrenOf(right).slice(1))
      this.visit(clause, { loops: inner, context: { value: itemOf(matches, inner, place.loops) } });
    return value;
  }

  private chainOf(node: Node, place: Place): Extent {
    const { place: end, value } = this.follow(node, { place, value: place.context.value }, place.loops, true);
    return listOf(value, end.loops, place.loops);
  }

  /** `outer` has the loops around the whole chain. The last step's value is not taken apart until a step follows. */
  private follow(node: Node, from: Stream, outer: readonly Loop[], isFirst: boolean): Stream {
    if (node.kind === 'path') {
      return node.steps.reduce((stream, step, index) => {
        const input = index === 0 ? stream : this.takeApart(stream, step, showsList(step, this.scopes));
        return this.follow(step, input, outer, isFirst && index === 0);
      }, from);
    }
    if (!('subject' in node)) return this.step(node, from.place, isFirst);
    const stream = this.follow(node.subject, from, outer, isFirst);
    const { place, value } = stream;
    if (node.kind === 'keep-array') return stream;
    if (node.kind === 'filter' && isPosition(node.predicate))
      return { place, value: { ...value, isList: 'no', isTyped: true, isGroup: false } };
    if (node.kind === 'sort' || node.kind === 'group') {
      const list = this.asList(listOf(value, place.loops, outer));
      const around = { ...from.place, loops: outer };
      if (node.kind === 'group') return { place: around, value: this.group(node, node.pairs, list, around) };
      const sorted = this.takeApart({ place: around, value: list }, node, true);
      for (const term of node.terms) this.visit(term.value, sorted.place);
      return sorted;
    }
    const items = this.takeApart(stream, node, true);
    if (node.kind === 'filter') {
      // After `@`, the context is still the one before it.
      const each = value === FOCUSED ? stream : items;
      const test = this.visit(node.predicate, each.place);
      const isFew = picksFew(node.predicate) || (test.sizedBy !== undefined && test.isList === 'no');
      return isFew && each !== stream ? { place, value: { ...items.value, owner: place.loops.length } } : each;
    }
    this.facts.set(node.variable, node.kind === 'focus' ? items.value : { ...FIXED, sizedBy: value });
    if (node.kind === 'position') return value === FOCUSED ? stream : items;
    return { place: { loops: items.place.loops, context: place.context }, value: FOCUSED };
  }

  private step(node: Node, outside: Place, isFirst: boolean): Stream {
    let place = outside;
    const { value: context, isWrapped } = place.context;
    const isName = node.kind === 'name' || node.kind === 'wildcard' || node.kind === 'descendants';
    const isStep = isName || startsPath(node);
    // A path runs its first step on each item of its context, unless that step is a variable or an array constructor.
    if (isFirst && isStep && node.kind !== 'variable' && node.kind !== 'array' && context.isList === 'yes') {
      if (isName || !isWrapped) this.note(context, node, place.loops, { isOfContext: true, isNative: isWrapped });
      const loops = isName || !isWrapped ? this.enter(context, node, place.loops) : place.loops;
      place = { loops, context: { value: loops === place.loops ? context : itemOf(context, loops, place.loops) } };
    }
    const { value } = place.context;
    if (node.kind === 'name') return { place, value: this.field(value, node.name) };
    const part: Extent = { isList: 'maybe', owner: value.owner, within: value.within };
    if (node.kind === 'wildcard') return { place, value: value.sizedBy ?? part };
    if (node.kind !== 'descendants') return { place, value: this.visit(node, place) };
    return { place, value: value.path?.length === 0 ? { ...part, isList: 'yes' } : part };
  }

  /** Makes each item of a stream's value the context. */
  private takeApart(stream: Stream, site: Node, showsList: boolean): Stream {
    if (stream.value === FOCUSED) return stream;
    const { loops } = stream.place;
    const { value: given } = stream;
    // A filter can also be a test of one object, so it says nothing about other places.
    const filtered: Extent = given.isList === 'maybe' ? { ...given, isList: 'yes' } : given;
    const list = !showsList ? given : site.kind === 'filter' ? filtered : this.asList(given);
    const inner = this.iterate(list, site, loops);
    const value = itemOf(list, inner, loops);
    return { place: { loops: inner, context: { value } }, value };
  }

  /** A group-by, or a constructor, which groups its context. What a constructor costs is for `findRegroupings` to say. */
  private group(node: Node, pairs: readonly Pair[], list: Extent, { loops }: Place): Extent {
    const perItem = node.kind === 'group' ? this.iterate(list, node, loops) : this.enter(list, node, loops);
    const item = itemOf(list, perItem, loops);
    const fields = new Map<string, Extent>();
    let sizedBy: Extent | undefined;
    for (const { key, value } of pairs) {
      const { path } = this.visit(key, { loops: perItem, context: { value: item } });
      const isFew = key.kind === 'string' || (path !== undefined && this.knowledge.hasFewValuesAt(path));
      const inner = isFew ? loops : perItem;
      const whole = node.kind === 'group' ? listOf(item, perItem, loops) : list;
      const members = inner === loops ? whole : { ...list, owner: inner.length, isGroup: isLong(list) };
      const extent = this.visit(value, { loops: inner, context: { value: members } });
      if (key.kind === 'string') fields.set(key.value, extent);
      else if (inner !== loops) sizedBy = whole;
    }
    const isSpelledOut = fields.size === pairs.length;
    return { ...FIXED, owner: sizedBy?.owner ?? 0, fields: isSpelledOut ? fields : undefined, sizedBy };
  }

  private field(object: Extent, name: string): Extent {
    const { owner, within, fields } = object;
    const built = fields?.get(name);
    if (built) return built.owner < owner ? { ...built, owner } : built;
    if (fields || object === FIXED) return FIXED;
    const path = object.path && [...object.path, name];
    const isList = path && this.knowledge.hasListAt(path);
    if (isList !== undefined) return { isList: isList ? 'yes' : 'no', isTyped: true, owner, within, path };
    return { isList: path && this.usedAsLists.has(path.join('.')) ? 'yes' : likelihoodOf(name), owner, within, path };
  }

  /** A value that is used as only a list would be. */
  private asList(value: Extent): Extent {
    if (value.isTyped || value.isList === 'yes') return value;
    if (value.path) this.usedAsLists.add(value.path.join('.'));
    return { ...value, isList: 'yes' };
  }

  private iterate(list: Extent, site: Node, loops: readonly Loop[]): readonly Loop[] {
    if (list.isList === 'yes') this.note(list, site, loops, {});
    return this.enter(list, site, loops);
  }

  private enter(list: Extent, node: Node, loops: readonly Loop[]): readonly Loop[] {
    return list.isList === 'no' ? loops : [...loops, { node, list }];
  }

  private note(
    list: Extent,
    site: Node,
    loops: readonly Loop[],
    { isNative = false, isOfContext = false }: { isNative?: boolean; isOfContext?: boolean },
  ): void {
    const repeating = loops.slice(list.owner).filter((loop) => !list.within?.includes(loop));
    const sure = repeating.find((loop) => loop.list.isList === 'yes');
    const loop = sure ?? repeating[0];
    if (!loop || (isNative && !sure)) return;
    const relief = !isLong(list) ? 'nested' : isNative ? 'native' : sure ? undefined : 'unsure';
    if (relief !== 'nested' || (sure && !isNative)) this.scans.push({ site, loop: loop.node, isOfContext, relief });
  }
}

/** Stands for the value of a step with `@`, whose items have been taken apart already. */
const FOCUSED: Extent = { ...FIXED };
