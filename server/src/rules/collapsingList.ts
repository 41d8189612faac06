import type { Flow } from '../flow/flow';
import type { FlowTypes } from '../flow/types/flowTypes';
import { chainParentOf, stepsOf, subtree, type Node } from '../jsonata/ast';
import type { Scopes } from '../jsonata/scopes';
import { accessOf, pathOf } from '../pebble/ast';
import { NOWHERE, seen, UNSEEN, witnesses } from '../shape/worlds';
import { objectMemo } from '../text/memo';
import { insert, replace, span } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { inPayloads, relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { outputPairs, resultOf } from './support/outputPairs';
import { soundTransforms, wrap, type TypedTransform } from './support/typed';

export const collapsingList: Rule = {
  name: 'collapsing-list',
  severity: 'warning',
  neverFails: true,
  explanation: `A path, \`$map\` or \`$filter\` gives a list only for two or more results. One result is a bare value and none is nothing, so
the shape of the output changes with the payload. \`[ … ]\` around it gives a list in all three cases; \`[]\` after it rescues only the
second. A filter with \`=\` that builds no objects is taken for a look-up of one item, and is left alone.`,
  example: transformTask('{ "lines": items.{ "sku": sku } }'),
  payloads: [{ items: [{ sku: 'A' }, { sku: 'B' }] }],
  *check({ types }) {
    for (const transform of soundTransforms(types)) {
      const values = outputPairs(transform.tree).map(
        ({ key, value }) => [key.kind === 'string' ? code(key.value) : 'This value', value] as const,
      );
      for (const [subject, value] of [
        ...values,
        ...(readResults(types.flow).has(transform.task.id)
          ? [['The result', resultOf(transform.tree.root)] as const]
          : []),
      ]) {
        const finding = check(subject, value, transform, types);
        if (finding) yield finding;
      }
    }
  },
};

function check(subject: string, value: Node, transform: TypedTransform, types: FlowTypes): Finding | undefined {
  const { scalar, typing, scopes } = transform;
  const type = typing.typeOf(value);
  const items = type?.collapsed;
  if (!type || !items || type.unknown || !(items.many & items.one & UNSEEN) || isLookUp(value, scopes))
    return undefined;
  // Of a value that no fixture shows, nobody can tell that it is a list.
  const isGuess =
    value.kind === 'path' &&
    value.steps.some((step) => (typing.typeOf(step)?.unknown ?? NOWHERE) & witnesses(type.worlds));
  if (isGuess) return undefined;
  const isKept = type.array?.mayBeKept === true;
  const isRows = items.item.array?.mayBeNested === true;
  if (isKept && (isRows || !(items.none & UNSEEN))) return undefined;

  const judged = seen(type.worlds) & ~types.rejected;
  const shown = judged & ~items.many & (isKept ? items.none & ~items.one : items.one | items.none);
  const example = shown ? ` That happens${inPayloads(shown, judged, types)}.` : '';
  const bare = isRows
    ? 'loses a level for one row'
    : `is ${items.item.object ? 'an object' : 'a bare value'} for one item`;
  const suffix = subtree(value).find((node) => node.kind === 'keep-array' && node.end === value.end);
  const edits = isRows
    ? [insert(value.end, '[]')]
    : suffix && 'subject' in suffix
      ? [insert(value.start, '['), replace(span(suffix.subject.end, suffix.end), ']')]
      : wrap(value, '[', ']');
  const firstLine = scalar.value.indexOf('\n', value.start);
  return {
    span: scalar.toFile(span(value.start, firstLine < 0 ? value.end : Math.min(value.end, firstLine))),
    reach: scalar.toFile(value),
    message: `${subject} ${isKept ? 'is a list, but vanishes for no items' : `is a list for several items, but ${bare} and vanishes for none`}.${example}`,
    related: relatedTo({ ...type, origins: undefined }, undefined, shown, types),
    fixes: [
      fixIn(
        scalar,
        isRows ? 'Add `[]`, which keeps one row a row' : 'Put it in `[ ]` (always returns an array)',
        edits,
      ),
    ],
  };
}

/** The tasks whose `value` a template reads. The shape of any other result harms nothing. */
const readResults = objectMemo(({ templates }: Flow): ReadonlySet<string> => {
  const ids = new Set<string>();
  for (const { template } of templates) {
    for (const expression of template.expressions) {
      const path = accessOf(expression)?.key.text === 'value' ? pathOf(expression) : undefined;
      if (path?.length === 3 && path[0] === 'outputs') ids.add(path[1] ?? '');
    }
  }
  return ids;
});

function isLookUp(value: Node, scopes: Scopes, depth = 0): boolean {
  const steps = stepsOf(value);
  if (steps.some(({ kind }) => kind === 'object')) return false;
  return steps.some((step) => {
    const bound = depth < 8 ? scopes.valueOf(step) : undefined;
    if (bound) return isLookUp(bound, scopes, depth + 1);
    const test = step.kind === 'filter' ? step.predicate : undefined;
    return (
      test !== undefined &&
      subtree(test).some(
        (node) => node.kind === 'binary' && node.operator === '=' && node.left.kind !== 'call' && !chainParentOf(node),
      )
    );
  });
}
