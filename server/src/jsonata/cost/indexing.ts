/**
 * Replaces a search of a list with a look into an object that is built once.
 *
 * The object holds the items by their key as text. The search then runs as written on what is under one key, so
 * duplicates, order, nulls and the difference between `1` and `"1"` all stay as they were.
 */
import { covers, replace, span, type Edit, type Span } from '../../text/span';
import { argumentsOf, chainParentOf, headOf, stepsOf, subtree, type Node, type NodeOf } from '../ast';
import { wholeChainOf } from './contextUse';
import { hasContextOf, type Hoister } from './hoisting';
import type { Scan } from './scans';

export interface Indexing {
  /** The list, as it is written. */
  readonly list: string;
  /** What it is indexed by, as it is written. Nothing stands for the position. */
  readonly key: string | undefined;
  /** Whether it treats a missing list as an empty one. */
  readonly needsList: boolean;
  readonly edits: readonly Edit[];
}

interface Search {
  /** The steps that give the list. */
  readonly steps: readonly Node[];
  /** The field names of the key. Nothing stands for the position. */
  readonly key: readonly Node[] | undefined;
  /** What the key is compared with. */
  readonly probe: Node;
  /** What gives way to the look into the index. */
  readonly replaced: Span;
  /** A call that starts a path runs once for each item of the context, so there the index has to come first. */
  readonly form: 'path' | 'call' | 'list';
}

export function indexingOf(scan: Scan, hoister: Hoister): Indexing | undefined {
  const anchor = hoister.anchorOf(scan);
  const search = anchor && searchAt(scan, hoister);
  if (!search) return undefined;
  const { steps, probe, replaced, form } = search;
  const [head] = steps;
  if (!head || steps.some((step, index) => index > 0 && headOf(step).kind !== 'name')) return undefined;
  if (!steps.every((step, index) => canMoveStep(step, index, anchor, hoister)) || !hoister.isRepeatable(probe))
    return undefined;

  const written = steps.map((step) => hoister.textOf(step)).join('.');
  const list = ['binary', 'condition', 'group', 'sort'].includes(head.kind) ? `(${written})` : written;
  const key = search.key && (search.key.map((step) => hoister.textOf(step)).join('.') || '$');
  const value =
    key === undefined ? `$merge(${list}#$i.{ $string($i): $ })` : `${list}[$exists(${key})]{ $string(${key}): $ }`;
  const last = headOf(steps.at(-1) ?? head);
  const listName = (last.kind === 'name' || last.kind === 'variable') && /\w/.test(last.name) ? last.name : 'items';
  const name = hoister.nameFor([listName, 'by', key === '$' ? 'value' : (key ?? 'position')], value);
  const text = hoister.textOf(probe);
  const asText = `${probe.kind === 'binary' || probe.kind === 'condition' ? `(${text})` : text} & ""`;
  const call = `$lookup(${name}, ${asText})`;
  const look = form === 'path' ? `${name}.$lookup($, ${asText})` : form === 'list' ? `[${call}]` : call;
  const edits = hoister.bind(name, value, anchor, replace(replaced, look), hoister.readsContext(head));
  return edits && { list: written, key, needsList: form === 'list', edits };
}

function canMoveStep(step: Node, index: number, anchor: Node, hoister: Hoister): boolean {
  if (index > 0 || headOf(step).kind === 'name') {
    const chain = wholeChainOf(step);
    const variables = subtree(step).filter((node) => node.kind === 'variable' && node.name !== '');
    return (
      (index > 0 || hasContextOf(chain, anchor)) &&
      hoister.isRepeatable(step) &&
      variables.every((variable) => hoister.canMove(variable, anchor))
    );
  }
  return hoister.canMove(step, anchor);
}

function searchAt({ site }: Scan, hoister: Hoister): Search | undefined {
  const chain = wholeChainOf(site);
  const { parent } = chain;
  const membership = [site, parent].find((node) => node?.kind === 'binary' && node.operator === 'in');
  if (membership?.kind === 'binary' && (membership === site || membership.right === chain)) {
    const { left, right } = membership;
    return { steps: stepsOf(right), key: [], probe: left, replaced: right, form: 'call' };
  }
  if (site.kind === 'call') return searchByFunction(site, hoister);
  const links = subtree(chain).filter((node) => node.kind === 'filter' && wholeChainOf(node) === chain);
  return links
    .toSorted((a, b) => a.end - b.end)
    .map((link) => (link.kind === 'filter' && link.end >= site.end ? searchByFilter(link, site, hoister) : undefined))
    .find(Boolean);
}

function searchByFunction(call: NodeOf<'call'>, hoister: Hoister): Search | undefined {
  const name = hoister.scopes.builtinOf(call.callee)?.name;
  const [list, lambda] = argumentsOf(call);
  if ((name !== 'filter' && name !== 'single') || !list || lambda?.kind !== 'lambda') return undefined;
  const [item, position] = lambda.parameters;
  const equality = item && !position ? equalityIn(lambda.body, item, hoister) : undefined;
  return equality && { ...equality, steps: stepsOf(list), replaced: list, form: 'list' };
}

function searchByFilter(filter: NodeOf<'filter'>, site: Node, hoister: Hoister): Search | undefined {
  const { subject, predicate } = filter;
  let step: Node = filter;
  while (step.parent && step.parent.kind !== 'path' && chainParentOf(step)) step = step.parent;
  const earlier = step.parent?.kind === 'path' ? step.parent.steps.filter(({ end }) => end <= step.start) : [];
  const from = earlier.findLastIndex((link) => headOf(link).kind === 'variable' && link.kind !== 'focus');
  const before = earlier.slice(Math.max(0, from));
  const bindsIn = (links: readonly Node[]): boolean =>
    links.flatMap(subtree).some(({ kind }) => kind === 'focus' || kind === 'position');

  if (subject.kind === 'focus') {
    // After `@`, a step starts from where the step before it did.
    const steps = [...before.filter((link) => !bindsIn([link])), subject.subject];
    const equality = earlier.length > 0 ? equalityIn(predicate, subject.variable, hoister) : undefined;
    const list = subject.subject.kind === 'variable' ? [subject.subject] : steps;
    return equality && { ...equality, steps: list, replaced: subject.subject, form: 'call' };
  }
  const steps =
    headOf(subject).kind === 'variable' ? [subject] : [...before.filter((link) => !bindsIn([link])), subject];
  const start = steps[0]?.start ?? subject.start;
  // A position counts within each item of an earlier list, and the index has them all together.
  const countsWithin = filter !== site && !covers(subject, site) && step !== filter;
  if (countsWithin || bindsIn([step, ...earlier.filter((link) => link.start >= start)])) return undefined;
  const equality = equalityIn(predicate, undefined, hoister);
  if (equality) return { ...equality, steps, replaced: span(start, subject.end), form: 'path' };

  const isPosition = filter === site && !hoister.readsContext(predicate) && isArithmetic(predicate);
  const list = steps.length === 1 && steps[0] ? stepsOf(listBehind(steps[0], hoister)) : steps;
  return isPosition
    ? { steps: list, key: undefined, probe: predicate, replaced: span(start, filter.end), form: 'path' }
    : undefined;
}

/** The `key = probe` that a test needs to be true. The key is a field of `item`, or of the context if there is none. */
function equalityIn(test: Node, item: Node | undefined, hoister: Hoister): Pick<Search, 'key' | 'probe'> | undefined {
  if (test.kind === 'block' && test.expressions.length === 1 && test.expressions[0])
    return equalityIn(test.expressions[0], item, hoister);
  if (test.kind !== 'binary') return undefined;
  const { operator, left, right } = test;
  if (operator === 'and') return equalityIn(left, item, hoister) ?? equalityIn(right, item, hoister);
  const isItem = (node: Node): boolean =>
    item
      ? hoister.scopes.bindingsOf(node).some((binding) => binding === item)
      : node.kind === 'variable' && node.name === '';
  for (const [side, probe] of operator === '='
    ? ([
        [left, right],
        [right, left],
      ] as const)
    : []) {
    // The index has the key as text in any case.
    const isText =
      side.kind === 'call' && side.args.length === 1 && hoister.scopes.builtinOf(side.callee)?.name === 'string';
    const steps = stepsOf((isText && side.args[0]) || side);
    const key = steps[0] && isItem(steps[0]) ? steps.slice(1) : item ? undefined : steps;
    const parts = subtree(probe);
    const dependsOnItem = item ? parts.some(isItem) : hoister.readsContext(probe);
    const varies = parts.some((node) => hoister.scopes.bindingsOf(node).length > 0);
    if (key?.every(({ kind }) => kind === 'name') && varies && !dependsOnItem) return { key, probe };
  }
  return undefined;
}

function isArithmetic(node: Node): boolean {
  return node.kind === 'variable' || (node.kind === 'binary' && ['+', '-', '*'].includes(node.operator));
}

/** The list that `$map` hands to its function as the third argument, or else the node itself. */
function listBehind(node: Node, { scopes }: Hoister): Node {
  const [binding] = scopes.bindingsOf(node);
  const call = binding?.parent?.parent;
  const isThird = binding?.parent?.kind === 'lambda' && binding.parent.parameters[2] === binding;
  const visitsAll = call?.kind === 'call' && ['map', 'filter'].includes(scopes.builtinOf(call.callee)?.name ?? '');
  return (isThird && visitsAll && argumentsOf(call)[0]) || node;
}
