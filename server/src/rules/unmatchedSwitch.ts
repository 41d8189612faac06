import { SWITCH } from '../flow/tasks/switch';
import { soleExpression } from '../pebble/ast';
import { seen } from '../shape/worlds';
import { replace, span } from '../text/span';
import { code } from '../text/words';
import type { Rule } from './rule';
import { inPayloads, relatedTo } from './support/evidence';
import { logTask } from './support/examples';

export const unmatchedSwitch: Rule = {
  name: 'unmatched-switch',
  severity: 'warning',
  explanation: `A Switch fails if no case matches and it has no \`defaults\`. That is a warning if a fixture or a declared choice has no case, and a
note if only other payloads could lack one. The value is compared as exact text, so the line break that ends a \`|\` block matches no case.`,
  example: `- id: route\n  type: ${SWITCH}\n  value: "{{ trigger.body.status }}"\n  cases:\n    paid:\n${logTask('Paid').replaceAll(/^(?=.)/gm, '      ')}`,
  payloads: [{ status: 'paid' }, { status: 'refunded' }],
  *check({ flow, types }) {
    for (const task of flow.tasks.filter(({ type }) => type === SWITCH)) {
      const [node, cases] = [task.property('value'), task.property('cases')];
      const scalar = node?.kind === 'scalar' ? node.text : undefined;
      if (!scalar || cases?.kind !== 'map') continue;
      if (scalar.style === 'block' && /(?<!-\}\}|-%\})\n$/.test(scalar.value)) {
        const header = span(scalar.outer.start, scalar.outer.start + 1);
        const fixes = /^[|>][\s#]/.test(flow.text.slice(header.start))
          ? [
              {
                title: 'Drop the line break, with `-`',
                safe: false,
                edits: [replace(header, `${flow.text.charAt(header.start)}-`)],
              },
            ]
          : [];
        yield {
          span: header,
          message: 'This block ends with a line break, which is not trimmed. So the value matches no case.',
          fixes,
        };
      }
      const site = flow.siteOf(node);
      const expression = site && soleExpression(site.template);
      const value = site && expression && types.templates.get(site)?.types.get(expression);
      if (!value?.string || task.branches.has('defaults')) continue;
      const { literals, other, role } = value.string;
      const unmatched =
        role === 'label'
          ? []
          : [...literals].filter(
              ([text, worlds]) =>
                !cases.entries.some(({ key }) => key === text) &&
                (other ? seen(worlds) & ~types.rejected && value.origins : true),
            );
      const [text, worlds = 0n] = unmatched[0] ?? [];
      if (text !== undefined) {
        const where = value.origins ? inPayloads(seen(worlds), seen(value.worlds), types) : '';
        const related = value.origins && relatedTo(value, ['string'], seen(worlds), types, 'No case matches this.');
        yield {
          span: scalar.toFile(expression ?? span(0, 0)),
          message: `The value is ${code(text)}${where}, which no case matches. With no \`defaults\`, the task then fails.`,
          related,
        };
      } else if (other) {
        yield {
          span: task.label,
          severity: 'info',
          message: 'This Switch has no `defaults`, so it fails on any value that has no case.',
        };
      }
    }
  },
};
