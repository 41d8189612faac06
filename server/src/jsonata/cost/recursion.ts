/** Finds functions that call themselves with no way out. */
import { ancestorsOf, argumentsOf, childrenOf, isPartial, subtree, type Node, type NodeOf, type Tree } from '../ast';
import { Scopes } from '../scopes';
import { isTailCall } from './contextUse';

type Lambda = NodeOf<'lambda'>;

interface Call {
  /** A call, or a `~>` before a function's name. */
  readonly site: Node;
  readonly callee: Node;
  readonly args: readonly Node[];
  readonly from: Lambda;
  readonly to: Lambda;
}

export interface Recursion {
  /** The calls that lead from a function back to it. */
  readonly calls: readonly Call[];
  /** Every path through the function calls on, or nothing that decides on the calls ever changes. */
  readonly cause: 'no-condition' | 'no-change';
  /** Whether it takes no depth, because the engine makes a loop of calls that come last in their functions. */
  readonly isFlat: boolean;
}

/** With these, a function can end by failing, or take another turn with the same arguments. */
const WAYS_OUT = new Set(['assert', 'random', 'shuffle', 'eval']);
const LAZY = new Set(['and', 'or', '??', '?:']);
const MAX_CYCLE = 8;
/** How many chains of calls are followed from one function. */
const MAX_CHAINS = 500;

export function findRecursions(tree: Tree): Recursion[] {
  const scopes = Scopes.of(tree);
  const calls = tree.isSound ? tree.nodes.flatMap((node) => callAt(node, scopes) ?? []) : [];
  const hasWayOut = ({ body }: Lambda): boolean =>
    subtree(body).some((node) => WAYS_OUT.has(scopes.builtinOf(node)?.name ?? ''));
  const functions = [...new Set(calls.map(({ from }) => from))].filter((lambda) => !hasWayOut(lambda));
  const callsOn = (lambda: Lambda, among: readonly Call[]): boolean =>
    alwaysReaches(lambda.body, new Set(among.map(({ site }) => site)));

  // Those that never return are what is left when each that can get past the calls to the others is taken out.
  let endless = functions;
  const toEndless = (): Call[] => calls.filter(({ to }) => endless.includes(to));
  for (let size = Infinity; endless.length < size;) {
    const among = toEndless();
    [size, endless] = [endless.length, endless.filter((lambda) => callsOn(lambda, among))];
  }

  const found: Recursion[] = [];
  for (const start of functions) {
    if (found.some((recursion) => recursion.calls.some(({ from }) => from === start))) continue;
    const cycles = cyclesFrom(
      start,
      calls.filter(({ from }) => functions.includes(from)),
    );
    const certain = cycles.filter((cycle) => cycle.every((call) => endless.includes(call.from) && guardsOf(call)));
    const [cycle] = certain.length > 0 ? certain : cycles.filter((candidate) => neverChanges(candidate, scopes));
    if (!cycle) continue;
    const nested = toEndless().filter(({ site }) => !isTailCall(site));
    const isFlat = cycle.every(({ site, from }) => isTailCall(site) && !callsOn(from, nested));
    found.push({ calls: cycle, cause: certain.length > 0 ? 'no-condition' : 'no-change', isFlat });
  }
  return found;
}

function callAt(site: Node, scopes: Scopes): Call | undefined {
  const isPiped = site.kind === 'binary' && site.operator === '~>';
  const callee = isPiped ? site.right : site.kind === 'call' && !isPartial(site) ? site.callee : undefined;
  const to = callee && scopes.valueOf(callee);
  if (!callee || to?.kind !== 'lambda') return undefined;
  const from = ancestorsOf(site).find((above) => above.kind === 'lambda');
  const args = site.kind === 'call' ? argumentsOf(site) : childrenOf(site).slice(0, 1);
  return from && { site, callee, args, from, to };
}

function cyclesFrom(start: Lambda, calls: readonly Call[]): Call[][] {
  const chains = calls.filter(({ from }) => from === start).map((call) => [call]);
  for (const chain of chains) {
    const end = chain.at(-1)?.to;
    if (chain.length === MAX_CYCLE || chains.length > MAX_CHAINS || chain.some(({ from }) => from === end)) continue;
    chains.push(...calls.filter(({ from }) => from === end).map((call) => [...chain, call]));
  }
  return chains.filter((chain) => chain.at(-1)?.to === start);
}

/** The parts of a node that are evaluated whenever it is. A later step or a filter may have no item to run on. */
function certainParts(node: Node): readonly Node[] {
  if (node.kind === 'lambda' || node.kind === 'transform') return [];
  if (node.kind === 'object') return node.pairs.flatMap(({ key, value }) => (key.kind === 'string' ? value : key));
  const isLazy = node.kind === 'binary' && LAZY.has(node.operator);
  const isFirstOnly = isLazy || node.kind === 'condition' || node.kind === 'path' || 'subject' in node;
  return isFirstOnly ? childrenOf(node).slice(0, 1) : childrenOf(node);
}

function alwaysReaches(node: Node, sites: ReadonlySet<Node>): boolean {
  if (sites.has(node) || certainParts(node).some((part) => alwaysReaches(part, sites))) return true;
  if (node.kind !== 'condition' || !node.otherwise) return false;
  return alwaysReaches(node.then, sites) && alwaysReaches(node.otherwise, sites);
}

/** The tests that decide whether a call is made, if nothing but tests does. */
function guardsOf({ site, from }: Call): Node[] | undefined {
  const guards: Node[] = [];
  for (let node = site; node.parent && node.parent !== from; node = node.parent) {
    const { parent } = node;
    if (certainParts(parent).includes(node)) continue;
    if (parent.kind !== 'condition' && parent.kind !== 'binary') return undefined;
    guards.push(...certainParts(parent));
  }
  return guards;
}

/** Whether the tests on the way round read only parameters that come back as they were. */
function neverChanges(cycle: readonly Call[], scopes: Scopes): boolean {
  const original = cycle[0]?.from.parameters ?? [];
  /** For each parameter of the current function, the one of the first function that it is a copy of. */
  let copies = new Map<Node, Node | undefined>(original.map((parameter) => [parameter, parameter]));
  const read = new Set<Node | undefined>();
  for (const call of cycle) {
    const guards = guardsOf(call);
    if (!guards) return false;
    const parts = new Set(guards.flatMap(subtree));
    for (const part of parts) {
      if (WAYS_OUT.has(scopes.builtinOf(part)?.name ?? '')) return false;
      for (const binding of scopes.bindingsOf(part)) {
        if (copies.has(binding)) read.add(copies.get(binding));
        else if (binding.parent?.kind === 'bind') subtree(binding.parent.value).forEach((node) => parts.add(node));
      }
    }
    const copyOf = (argument: Node | undefined): Node | undefined => {
      const [binding, another] = argument ? scopes.bindingsOf(argument) : [];
      return binding && !another ? copies.get(binding) : undefined;
    };
    copies = new Map(call.to.parameters.map((parameter, index) => [parameter, copyOf(call.args[index])]));
  }
  return [...read].every((parameter) => parameter !== undefined && copies.get(parameter) === parameter);
}
