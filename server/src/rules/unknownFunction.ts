import type { Transform } from '../flow/flow';
import type { Node } from '../jsonata/ast';
import { BUILTINS } from '../jsonata/builtins';
import { code, nearest } from '../text/words';
import { transformTask } from './support/examples';
import { misnamed, type Finding, type Rule } from './rule';

/** Names from other languages that are too far from JSONata's for a near match. */
const SYNONYMS = new Map(
  Object.entries({
    upper: 'uppercase',
    toUpperCase: 'uppercase',
    lower: 'lowercase',
    toLowerCase: 'lowercase',
    len: 'count',
    size: 'count',
    avg: 'average',
    mean: 'average',
    toString: 'string',
    str: 'string',
    toNumber: 'number',
    parseFloat: 'number',
    parseInt: 'number',
    unique: 'distinct',
    includes: 'contains',
    substr: 'substring',
    concat: 'append',
    pow: 'power',
    typeof: 'type',
    fold: 'reduce',
  }),
);

export const unknownFunction: Rule = {
  name: 'unknown-function',
  severity: 'error',
  explanation: `The expression calls a function that is neither built into JSONata nor bound before the call. Kestra binds
none of its own. A name without \`$\` is a field, so \`sum(…)\` is reported too.`,
  example: transformTask('$uppercas(order.currency)'),
  *check({ flow }) {
    for (const transform of flow.transforms) {
      for (const node of transform.tree.isSound ? transform.tree.nodes : []) {
        const finding = isCalled(node) ? findingFor(node, transform) : undefined;
        if (finding) yield finding;
      }
    }
  },
};

export function isCalled(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === 'binary') return parent.operator === '~>' && parent.right === node;
  return parent?.kind === 'call' && parent.callee === node;
}

function findingFor(callee: Node, { scalar, tree, scopes }: Transform): Finding | undefined {
  if (callee.kind === 'variable' && scopes.isUnbound(callee)) {
    const meant =
      SYNONYMS.get(callee.name) ??
      nearest(callee.name, [...scopes.bindingsVisibleFrom(callee).map(({ name }) => name), ...BUILTINS.keys()]);
    return misnamed(scalar, callee, `There is no function ${code(`$${callee.name}`)}.`, meant && `$${meant}`);
  }
  // A field can hold a function only if the expression has put one there.
  if (
    callee.kind !== 'name' ||
    tree.nodes.some(
      (node) => 'pairs' in node && node.pairs.some(({ key }) => key.kind === 'string' && key.value === callee.name),
    )
  ) {
    return undefined;
  }
  const bound = tree.nodes.flatMap((node) =>
    node.kind === 'bind' && node.variable.kind === 'variable' ? [node.variable.name] : [],
  );
  const names = [...bound, ...BUILTINS.keys()];
  const meant = names.includes(callee.name) ? callee.name : (SYNONYMS.get(callee.name) ?? nearest(callee.name, names));
  return misnamed(
    scalar,
    callee,
    `${code(callee.name)} is read as a field, because the name of a function starts with \`$\`.`,
    meant && `$${meant}`,
  );
}
