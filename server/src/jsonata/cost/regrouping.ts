/**
 * Finds object constructors that regroup a whole list each time they run, and that run once per item.
 *
 * `{ … }` is a grouping. If its context is a list, it evaluates each key once per item of that list. A function keeps
 * the context of the place where it is written, so a constructor in its body can see the whole batch on every call.
 * To know the context of every node, this follows the expression as the engine would, with no data.
 */
import {
  ancestorsOf,
  argumentsOf,
  chainParentOf,
  childrenOf,
  subtree,
  type Node,
  type NodeOf,
  type Tree,
} from '../ast';
import { ITERATORS } from '../builtins';
import type { Scopes } from '../scopes';
import { Follower, type Callable, type Place as PlaceOf } from './follower';

export interface Regrouping {
  /** What repeats the constructors: a call such as `$map(…)`, or a step of a path. */
  readonly loop: Node;
  /** The outermost constructors that it repeats. */
  readonly constructors: readonly NodeOf<'object'>[];
  /** Whether the list is the input, rather than one that the expression groups or builds. */
  readonly isOfRoot: boolean;
  /** Whether a constructor is in the first step of a path, which itself runs once for each item of the list. */
  readonly isInFirstStep: boolean;
}

export interface Regroupings {
  /** With an array for input. With any other, those that are `isOfRoot` are linear. */
  readonly found: readonly Regrouping[];
  /** Whether the expression treats its input as a list. */
  readonly iteratesRoot: boolean;
}

interface Context {
  /** An array input is `wrapped`, so that it counts as one item, until a constructor or a step unwraps it. */
  readonly kind: 'item' | 'wrapped' | 'batch';
  /** How many loops were around the place where the list became the context. */
  readonly depth: number;
  readonly isRoot: boolean;
}

/** What is known of a value. */
interface Fact {
  /** `constant` does not grow with the input; `whole` is a list inside a list, which a step does not take apart. */
  readonly size: 'constant' | 'one' | 'many' | 'whole';
  readonly isRoot?: boolean;
  readonly callables?: readonly Callable<Fact, Context>[];
}

type Place = PlaceOf<Context, Node>;

const ITEM: Context = { kind: 'item', depth: 0, isRoot: false };
const CONSTANT: Fact = { size: 'constant' };
const ONE: Fact = { size: 'one' };
const MANY: Fact = { size: 'many' };
const ROOT: Fact = { size: 'many', isRoot: true };
const LIST_FUNCTIONS = new Set('map filter single reduce sort count reverse distinct shuffle zip merge'.split(' '));

export function findRegroupings(tree: Tree, scopes: Scopes): Regroupings {
  const walker = new Walker(scopes);
  walker.visit(tree.root, { context: { kind: 'wrapped', depth: 0, isRoot: true }, loops: [] });
  const byLoop = new Map<Node, Regrouping>();
  for (const [constructor, { loop, isOfRoot, isInFirstStep }] of walker.repeated) {
    if (ancestorsOf(constructor).some((above) => above.kind === 'object' && walker.repeated.has(above))) continue;
    const earlier = byLoop.get(loop);
    const constructors = [...(earlier?.constructors ?? []), constructor];
    byLoop.set(loop, { loop, constructors, isOfRoot, isInFirstStep: isInFirstStep || earlier?.isInFirstStep === true });
  }
  return { found: [...byLoop.values()], iteratesRoot: walker.iteratesRoot };
}

/** About how many evaluation steps a list of this length costs. Each key is evaluated once per item, on every call. */
export function estimateSteps({ loop, constructors }: Regrouping, scopes: Scopes, items: number): number {
  const keysOf = (node: Node): number => {
    const parts = node.kind === 'path' ? node.steps.slice(0, 1) : 'subject' in node ? [node.subject] : childrenOf(node);
    const own = node.kind === 'object' ? node.pairs.reduce((sum, { key }) => sum + subtree(key).length, 0) : 0;
    return parts.reduce((sum, part) => sum + keysOf(part), own);
  };
  const areAlternatives = constructors.every(({ parent }) => parent?.kind === 'condition');
  const keys = constructors.map(keysOf).reduce((a, b) => (areAlternatives ? Math.max(a, b) : a + b));
  const sorts = loop.kind === 'call' && scopes.builtinOf(loop.callee)?.name === 'sort';
  return keys * items * items * (sorts ? Math.log2(items) - 1.25 : 1);
}

class Walker extends Follower<Fact, Context, Node> {
  readonly repeated = new Map<NodeOf<'object'>, Omit<Regrouping, 'constructors'>>();
  iteratesRoot = false;
  protected readonly unknown = MANY;
  protected readonly constant = CONSTANT;

  visit(node: Node, place: Place): Fact {
    switch (node.kind) {
      case 'variable':
        return this.variable(node, place.context);
      case 'string':
      case 'literal':
      case 'regex':
        return CONSTANT;
      case 'name':
      case 'wildcard':
      case 'descendants':
      case 'parent':
      case 'hole':
        return MANY;
      case 'object':
        return this.constructorOf(node, place);
      case 'lambda':
        return this.functionOf({ lambda: node, context: place.context });
      case 'call':
        return this.call(node, place);
      case 'binary':
        return node.operator === '~>' ? this.chain(node, place) : this.combine(node, place);
      case 'bind':
        return this.bind(node, place);
      case 'block':
        return node.expressions.map((part) => this.visit(part, place)).at(-1) ?? CONSTANT;
      case 'transform':
        for (const clause of childrenOf(node)) this.visit(clause, { ...place, context: ITEM });
        return CONSTANT;
      case 'array': {
        const { size } = this.combine(node, place);
        return { size: size !== 'constant' && node.items.some(({ kind }) => kind === 'array') ? 'whole' : size };
      }
      default:
        return node.kind === 'path' || 'subject' in node ? this.steps(node, place).fact : this.combine(node, place);
    }
  }

  private variable(node: NodeOf<'variable'>, context: Context): Fact {
    if (node.name === '$' || (node.name === '' && context.isRoot)) return ROOT;
    return node.name === '' ? this.valueOf(context) : this.named(node);
  }

  protected valueOf(context: Context): Fact {
    return context.kind === 'item' ? ONE : MANY;
  }

  protected either(facts: readonly Fact[]): Fact {
    if (facts.length <= 1) return facts[0] ?? MANY;
    const callables = [...new Set(facts.flatMap((fact) => fact.callables ?? []))];
    const size =
      (['many', 'whole', 'one'] as const).find((wanted) => facts.some((fact) => fact.size === wanted)) ?? 'constant';
    return { size, callables: callables.length > 0 ? callables : undefined };
  }

  private combine(node: Node, place: Place): Fact {
    const facts = childrenOf(node).map((child) => this.visit(child, place));
    return this.either(node.kind === 'condition' ? facts.slice(1) : facts);
  }

  private constructorOf(node: NodeOf<'object'>, place: Place): Fact {
    const { context, loops } = place;
    const loop = loops[context.depth];
    if (context.kind === 'batch' && loop && node.pairs.length > 0 && !this.repeated.has(node)) {
      this.repeated.set(node, { loop, isOfRoot: context.isRoot, isInFirstStep: false });
    }
    let isConstant = true;
    for (const { key, value } of node.pairs) {
      this.visit(key, { loops, context: ITEM });
      const fact = this.visit(value, { loops, context: unwrapped(context) });
      isConstant &&= fact.size === 'constant' && key.kind === 'string';
    }
    return isConstant ? CONSTANT : ONE;
  }

  /** Follows a chain of steps, filters, sorts and groups. `next` is where a step after it would run. */
  private steps(node: Node, place: Place, isPath = false): { fact: Fact; next: Place } {
    if (node.kind === 'path') {
      let state = { fact: CONSTANT, next: place };
      for (const [index, step] of node.steps.entries()) {
        if (index > 0 && step.kind !== 'name' && step.kind !== 'filter')
          this.iteratesRoot ||= state.fact.isRoot === true;
        const { fact, next } = this.steps(step, state.next, index === 0);
        state = { fact: index > 0 ? { size: state.fact.size === 'constant' ? fact.size : 'many' } : fact, next };
      }
      return state;
    }
    if (!('subject' in node)) return this.step(node, place, isPath);

    const inner = this.steps(node.subject, place, isPath || node.kind === 'sort' || node.kind === 'position');
    const { fact } = inner;
    const perItem = { loops: inner.next.loops, context: ITEM };
    if (node.kind !== 'keep-array' && node.kind !== 'group') this.iteratesRoot ||= fact.isRoot === true;
    switch (node.kind) {
      case 'focus':
        this.facts.set(node.variable, ONE);
        // The next step gets the context that this one had.
        return {
          fact: MANY,
          next: {
            ...perItem,
            context: isPath && node.subject.kind !== 'variable' ? firstStepContext(node.subject, place) : place.context,
          },
        };
      case 'group':
        return { fact: this.group(node, fact, place), next: { ...place, context: ITEM } };
      case 'position':
        this.facts.set(node.variable, ONE);
        return inner;
      default: {
        for (const part of childrenOf(node).slice(1)) this.visit(part, perItem);
        const picksOne = node.kind === 'filter' && node.predicate.kind === 'literal' && fact.size !== 'whole';
        if (!picksOne) return inner;
        return { fact: fact.size === 'constant' ? CONSTANT : MANY, next: { ...place, context: ITEM } };
      }
    }
  }

  private step(node: Node, place: Place, isFirstOfPath: boolean): { fact: Fact; next: Place } {
    const { context, loops } = place;
    if (isFirstOfPath && context.kind === 'batch' && node.kind !== 'variable' && node.kind !== 'array') {
      // Such a step runs once for each item of the batch, which costs what a regrouping does.
      const loop = loops[context.depth];
      for (const part of loop ? subtree(node) : []) {
        if (part.kind === 'object' && loop && part.pairs.length > 0)
          this.repeated.set(part, { loop, isOfRoot: context.isRoot, isInFirstStep: true });
      }
    }
    const fact = this.visit(node, { loops, context: isFirstOfPath ? firstStepContext(node, place) : context });
    if (fact.size === 'whole')
      return { fact: MANY, next: { loops, context: { kind: 'batch', depth: loops.length, isRoot: false } } };
    const chain = chainParentOf(node);
    return { fact, next: { context: ITEM, loops: fact.size === 'many' && chain ? [...loops, chain] : loops } };
  }

  private group(node: NodeOf<'group'>, subject: Fact, place: Place): Fact {
    const hasComputedKey = node.pairs.some(({ key }) => key.kind !== 'string');
    this.iteratesRoot ||= subject.isRoot === true && hasComputedKey;
    const isList = subject.size === 'many';
    const loops = isList && hasComputedKey ? [...place.loops, node] : place.loops;
    const context: Context = isList ? { kind: 'batch', depth: loops.length, isRoot: subject.isRoot === true } : ITEM;
    for (const { key, value } of node.pairs) {
      this.visit(key, { loops: isList ? [...place.loops, node] : loops, context: ITEM });
      this.visit(value, { loops, context });
    }
    return isList ? MANY : subject;
  }

  protected applyBuiltin(name: string, args: readonly Fact[], site: Node, loops: readonly Node[]): Fact {
    const [list = CONSTANT, callback = CONSTANT, initial = ONE] = args;
    this.iteratesRoot ||= list.isRoot === true && LIST_FUNCTIONS.has(name);
    if (ITERATORS.has(name)) {
      // The keys of one item are few, however long the batch is.
      const isFew = list.size === 'constant' || (list.size === 'one' && !this.buildsKeys(site));
      const item = list.size === 'constant' ? CONSTANT : ONE;
      const given = name === 'reduce' ? [initial, item, ONE, list] : [item, item, list];
      this.apply(callback, given, site, isFew ? loops : [...loops, site]);
    }
    const keepsRoot = list.isRoot === true && ['filter', 'sort', 'reverse', 'distinct', 'shuffle'].includes(name);
    return keepsRoot ? ROOT : args.every(({ size }) => size === 'constant') ? CONSTANT : MANY;
  }

  private buildsKeys(site: Node): boolean {
    const [source] = site.kind === 'call' ? argumentsOf(site) : [];
    return source?.kind === 'object' && source.pairs.some(({ key }) => key.kind !== 'string');
  }
}

function unwrapped(context: Context): Context {
  return context.kind === 'wrapped' ? { ...context, kind: 'batch' } : context;
}

/** A path runs its first step on each item of its context, unless that step is a variable or an array constructor. */
function firstStepContext(step: Node, { context }: Place): Context {
  if (step.kind === 'variable' || step.kind === 'array') return context;
  return context.kind === 'wrapped' ? unwrapped(context) : ITEM;
}
