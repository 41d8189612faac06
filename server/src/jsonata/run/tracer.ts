import type { Value } from '../../data/value';
import type { Span } from '../../text/span';
import type { Scopes } from '../scopes';
import { FUNCTIONS } from './dialect';
import type { Focus } from './dialect/native';
import { literal } from './dialect/rewrite';
import { engineNodes, pairsOf, type EngineNode, type EngineRanges } from './engineTree';
import { collapsed, EngineValues, isFunction } from './engineValues';

const SAMPLES = 3;

/** The values that a sub-expression had. */
export interface Trace {
  readonly range: Span;
  /** How often it was evaluated. */
  count: number;
  /** Its first few values. `undefined` is JSONata's "nothing". */
  readonly samples: (Value | undefined)[];
}

interface Watched {
  readonly range: Span | undefined;
  trace: Trace | undefined;
  /** Whether the engine starts it at the same time as its siblings. */
  readonly isConcurrent: boolean;
  latest: unknown;
}

export class TooDeep extends Error {}

/**
 * Watches an evaluation through the engine's hooks. The engine starts all values of a constructor at once, while
 * Kestra's takes them in turn. Holding each back until the one before it is done gives Kestra's order and depth, and
 * a stack whose top is the sub-expression that failed.
 */
export class Tracer {
  /** The nodes being evaluated, outermost first. */
  stack: EngineNode[] = [];
  private readonly watched = new Map<EngineNode, Watched>();
  /** For each constructor on the stack, the values that wait for their turn. */
  private queues: { readonly waiting: (() => void)[]; next: number }[] = [];
  private areSiblingsStarting = false;
  private values = new EngineValues();
  private maxDepth = Infinity;

  constructor(
    root: EngineNode,
    private readonly ranges: EngineRanges,
    scopes: Scopes,
  ) {
    const concurrent = new Set<EngineNode>();
    const silent = new Set<EngineNode>();
    for (const node of engineNodes(root)) {
      for (const [, value] of pairsOf(node)) concurrent.add(value);
      if (node.type === 'unary') for (const item of node.expressions ?? []) concurrent.add(item);
      for (const hidden of this.untracedParts(node)) silent.add(hidden);
      const isObvious = ['string', 'number', 'value', 'regex', 'lambda'].includes(node.type) && !node.predicate;
      const range = isObvious || silent.has(node) ? undefined : ranges.rangeOf(node);
      if (!node.isHelper || node.position !== undefined)
        this.watched.set(node, { range, trace: undefined, isConcurrent: concurrent.has(node), latest: undefined });
    }
    for (const { thunk, body } of engineNodes(root)) if (thunk && body) this.watchTailCall(body, scopes);
  }

  /** Forgets the evaluation before. */
  start(values: EngineValues, maxDepth: number): void {
    Object.assign(this, { values, maxDepth, stack: [], queues: [], areSiblingsStarting: false });
    for (const watched of this.watched.values()) [watched.trace, watched.latest] = [undefined, undefined];
  }

  get traces(): Trace[] {
    return [...this.watched.values()].flatMap(({ trace }) => trace ?? []);
  }

  /** The last value of the outermost node that ends where this one does. */
  latestValueAt({ start, end }: Span): { value: Value | undefined } | undefined {
    for (const { trace, latest } of this.watched.values()) {
      if (trace?.range.start === start && trace.range.end === end) return { value: this.values.fromEngine(latest) };
    }
    return undefined;
  }

  readonly enter = (node: EngineNode): Promise<void> | undefined => {
    const watched = this.watched.get(node);
    if (!watched) return undefined;
    if (watched.isConcurrent) {
      // Siblings start in one synchronous burst, which is over by the next microtask.
      if (this.areSiblingsStarting) {
        return new Promise((resolve) =>
          this.queues.at(-1)?.waiting.push(() => {
            this.stack.push(node);
            resolve();
          }),
        );
      }
      this.areSiblingsStarting = true;
      void Promise.resolve().then(this.endBurst);
      this.queues.push({ waiting: [], next: 0 });
    }
    if (this.stack.push(node) > this.maxDepth)
      throw new TooDeep(`JSONata expression exceeded maxDepth=${this.maxDepth} nested evaluation levels.`);
    return undefined;
  };

  readonly exit = (node: EngineNode, _input: unknown, _frame: unknown, result: unknown): void => {
    const watched = this.watched.get(node);
    if (!watched) return;
    this.stack.pop();
    this.record(watched, result, node.keepArray === true);
    const queue = watched.isConcurrent ? this.queues.at(-1) : undefined;
    if (queue && queue.next < queue.waiting.length) queue.waiting[queue.next++]?.();
    else if (queue) this.queues.pop();
  };

  /** In place of `enter` and `exit`, where neither order nor depth matters. */
  readonly note = (node: EngineNode, _input: unknown, _frame: unknown, result: unknown): void => {
    const watched = this.watched.get(node);
    if (watched) this.record(watched, result, node.keepArray === true);
  };

  private readonly endBurst = (): void => {
    this.areSiblingsStarting = false;
  };

  private record(watched: Watched, result: unknown, keepsArray = false): void {
    if (!watched.range || isFunction(result)) return;
    const trace = (watched.trace ??= { range: watched.range, count: 0, samples: [] });
    watched.latest = collapsed(result, keepsArray);
    if (trace.count++ < SAMPLES) trace.samples.push(this.values.fromEngine(watched.latest));
  }

  /** The engine runs a call at the end of a function outside its hooks, so a built-in there reports by itself. */
  private watchTailCall(node: EngineNode, scopes: Scopes): void {
    const call = this.ranges.nodeAt(node.position);
    const native = call?.kind === 'call' ? FUNCTIONS.get(scopes.builtinOf(call.callee)?.name ?? '') : undefined;
    const watched = this.watched.get(node);
    if (!native || !watched || node.procedure?.isHelper) return;
    const apply = async (focus: Focus, args: unknown[]): Promise<unknown> => {
      const depth = this.stack.length;
      try {
        const result = await native.implementation.apply(focus, args);
        this.record(watched, result);
        return result;
      } catch (error) {
        if (this.stack.length === depth) this.stack.push(node);
        throw error;
      }
    };
    node.procedure = literal({
      _jsonata_function: true,
      implementation(this: Focus, ...args: unknown[]): unknown {
        return apply(this, args);
      },
    });
  }

  /** Nodes that would repeat what another one shows, or show a part where the whole is wanted. */
  private untracedParts(node: EngineNode): EngineNode[] {
    const last = node.steps?.at(-1);
    if (last) return last.type === 'name' && !last.stages && !node.group ? [last] : [];
    // For `a ?? b` and `a ?: b`, the engine evaluates a copy of `a` first.
    const isFallback = node.type === 'condition' && this.ranges.nodeAt(node.position)?.kind === 'binary';
    return isFallback && node.then ? engineNodes(node.then) : [];
  }
}
