/** The variables of JSONata, and those that a template sets. */
import type { Tree } from '../../jsonata/ast';
import { parseJsonata } from '../../jsonata/parse';
import { Scopes, type Variable } from '../../jsonata/scopes';
import { statementsIn } from '../../pebble/ast';
import { CONTEXT_VARIABLES } from '../../pebble/library';
import { isPlainKey } from '../../rules/support/keys';
import { applyEdits, replace, span } from '../../text/span';
import { code } from '../../text/words';
import { isAt, type Cursor } from '../cursor';
import type { FlowSymbol, Occurrence } from './symbol';

const isNamed = (node: Tree['root']): node is Variable =>
  node.kind === 'variable' && node.name !== '' && node.name !== '$';

export function jsonataVariableAt(cursor: Cursor & { language: 'jsonata' }): FlowSymbol | undefined {
  const { scalar, tree, scopes } = cursor.transform;
  const start = tree.nodes.filter(isNamed).find((node) => isAt(node, cursor));
  if (!start) return undefined;
  const references = new Set(scopes.references.filter(({ name }) => name === start.name));
  // A variable that is bound twice in one block is one variable.
  const members = new Set([start]);
  for (const member of members) {
    const related = references.has(member)
      ? scopes.bindingsOf(member)
      : [...references].filter((one) => scopes.bindingsOf(one).includes(member));
    for (const other of related) members.add(other);
  }
  if ([...members].every((member) => references.has(member))) return undefined;

  const bare = (name: string): string => name.replace(/^\$/, '');
  const occurrences = [...members].map((node): Occurrence => {
    const name = span(node.start + 1, node.end);
    return { scalar, span: name, isDefinition: !references.has(node), renamed: (to) => replace(name, bare(to)) };
  });
  const objection = (name: string): string | undefined => {
    if (!/^[\p{L}_][\p{L}\d_]*$/u.test(bare(name))) return 'A variable is named with letters, digits and underscores.';
    const after = parseJsonata(
      applyEdits(
        tree.source,
        occurrences.map(({ renamed }) => renamed(name)),
      ),
    );
    return wiringOf(after) === wiringOf(tree)
      ? undefined
      : `${code(`$${bare(name)}`)} means something else here already.`;
  };
  return { name: start.name, occurrences, objection };
}

/** Which binding each variable refers to, whatever they are called. */
function wiringOf(tree: Tree): string {
  const [scopes, all] = [Scopes.of(tree), tree.nodes.filter(isNamed)];
  return scopes.references
    .map((reference) =>
      scopes
        .bindingsOf(reference)
        .map((binding) => all.indexOf(binding))
        .join(),
    )
    .join(';');
}

export function pebbleVariableAt(cursor: Cursor & { language: 'pebble' }): FlowSymbol | undefined {
  const { scalar, template } = cursor.typed.site;
  const statements = statementsIn(template.body);
  const definitions = statements.flatMap((one) =>
    one.kind === 'set' || one.kind === 'for'
      ? [one.name]
      : one.kind === 'macro'
        ? one.parameters.map(({ name }) => name)
        : [],
  );
  const uses = template.expressions.flatMap((one) =>
    one.kind === 'variable' ? [{ start: one.start, end: one.end, text: one.name }] : [],
  );
  const names = [...definitions, ...uses];
  const name = names.find((one) => isAt(one, cursor))?.text;
  if (name === undefined || !definitions.some(({ text }) => text === name)) return undefined;

  // Where it hides one of Kestra's variables, a use may mean either: only those in its reach are its own.
  const reaches = statements.flatMap((one) => {
    if (one.kind === 'macro') return one.parameters.some((parameter) => parameter.name.text === name) ? [one] : [];
    if ((one.kind !== 'set' && one.kind !== 'for') || one.name.text !== name) return [];
    return [
      one.kind === 'set'
        ? span(one.end, template.source.length)
        : span(one.items.end, one.body.at(-1)?.end ?? one.items.end),
    ];
  });
  const isOwn = (one: (typeof names)[number]): boolean =>
    one.text === name &&
    (!CONTEXT_VARIABLES.has(name) ||
      definitions.includes(one) ||
      reaches.some((reach) => isAt(reach, { at: one.start })));
  const own = names.filter(isOwn);
  if (!own.some((one) => isAt(one, cursor))) return undefined;
  const objection = (to: string): string | undefined => {
    if (!isPlainKey(to) || /^(?:true|false|null|none)$/i.test(to))
      return 'A variable is named with letters, digits and underscores, and is no keyword.';
    if (to !== name && (to === 'loop' || names.some(({ text }) => text === to)))
      return `${code(to)} means something else here already.`;
    const isPassedByName = template.expressions.some(
      (one) =>
        one.kind === 'call' &&
        one.args.some((argument) => argument.name?.text === name) &&
        template.locals.has(one.name.text),
    );
    return isPassedByName ? 'A macro is called with this name as a named argument.' : undefined;
  };
  return {
    name,
    objection,
    occurrences: own.map((one) => ({
      scalar,
      span: span(one.start, one.end),
      isDefinition: definitions.includes(one),
      renamed: (to) => replace(one, to),
    })),
  };
}
