import type { FlowTypes } from '../flow/types/flowTypes';
import { readsOf } from '../flow/types/reads';
import { isInvoking } from '../pebble/library';
import type { ScalarText } from '../text/scalar';
import type { Span } from '../text/span';

export const TOKEN_TYPES = ['variable', 'parameter', 'function', 'property'] as const;
export const TOKEN_MODIFIERS = ['declaration', 'defaultLibrary'] as const;

export interface SemanticToken {
  readonly span: Span;
  readonly type: (typeof TOKEN_TYPES)[number];
  readonly modifier?: (typeof TOKEN_MODIFIERS)[number];
}

/** What a grammar cannot tell: which names are parameters, functions or built-ins, and the keys in jq. In file order. */
export function semanticTokensOf(types: FlowTypes): SemanticToken[] {
  const tokens: SemanticToken[] = [];
  const add = (
    scalar: ScalarText,
    where: Span,
    type: SemanticToken['type'],
    modifier?: SemanticToken['modifier'],
  ): void => {
    if (where.start < where.end) tokens.push({ span: scalar.toFile(where), type, modifier });
  };
  for (const { scalar, span } of readsOf(types)) add(scalar, span, 'property');
  for (const [{ scalar, tree, scopes }, typing] of types.transforms) {
    const references = new Set(scopes.references);
    for (const node of tree.nodes) {
      if (node.kind !== 'variable' || node.name === '' || node.name === '$') continue;
      const binding = references.has(node) ? scopes.bindingsOf(node)[0] : node;
      const type =
        binding?.parent?.kind === 'lambda'
          ? 'parameter'
          : binding && typing.typeOf(binding)?.function
            ? 'function'
            : 'variable';
      if (scopes.builtinOf(node) && binding !== node) add(scalar, node, 'function', 'defaultLibrary');
      else add(scalar, node, type, binding === node ? 'declaration' : undefined);
    }
  }
  for (const { scalar, template } of types.flow.templates) {
    for (const expression of template.expressions) {
      if (expression.kind === 'variable')
        add(scalar, expression, 'variable', template.locals.has(expression.name) ? undefined : 'defaultLibrary');
      else if (isInvoking(expression))
        add(
          scalar,
          expression.name,
          'function',
          template.locals.has(expression.name.text) ? undefined : 'defaultLibrary',
        );
    }
  }
  return tokens
    .sort((a, b) => a.span.start - b.span.start)
    .filter(({ span }, index) => span.start >= (tokens[index - 1]?.span.end ?? 0));
}
