import { regexProblem } from '../../../data/javaPattern';
import { objectMemo } from '../../../text/memo';
import { textOf, type Span } from '../../../text/span';
import type { Tree } from '../../ast';

/** Something that the playground parses and Kestra's engine does not. */
export interface Refusal {
  readonly kind: 'template' | 'comment' | 'regex';
  readonly span: Span;
  readonly message: string;
}

export const refusalsOf = objectMemo(({ source, nodes, tokens }: Tree): readonly Refusal[] => {
  const refusals = nodes.flatMap((node): Refusal[] => {
    if (node.kind === 'template')
      return [{ kind: 'template', span: node, message: "Kestra's JSONata has no template strings." }];
    const cause = node.kind === 'regex' ? regexProblem(...regexParts(source, node)) : undefined;
    return cause ? [{ kind: 'regex', span: node, message: `Java refuses this regular expression: ${cause}.` }] : [];
  });
  const last = tokens.findLast(({ kind }) => kind !== 'end');
  if (last?.kind === 'comment')
    refusals.push({
      kind: 'comment',
      span: last,
      message: 'Kestra fails on a comment that is the very end of the expression.',
    });
  return refusals;
});

/** The pattern and the flags of a regular expression. */
export function regexParts(source: string, regex: Span): [string, string] {
  const text = textOf(source, regex);
  return [text.slice(1, text.lastIndexOf('/')), text.slice(text.lastIndexOf('/') + 1)];
}
