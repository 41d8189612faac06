import { UNLESS_FAILED } from '../flow/types/flowState';
import { pathOf } from '../pebble/ast';
import { code } from '../text/words';
import type { Rule } from './rule';
import { faultIn } from './support/evidence';
import { logTask, transformTask } from './support/examples';
import { fallbackFor, soundReads } from './support/typed';
import { seen } from '../shape/worlds';

export const conditionalOutput: Rule = {
  name: 'conditional-output',
  severity: 'warning',
  explanation: `The task whose outputs are read may not have any: it has a \`runIf\`, is in a branch that this task is not in, may fail with
\`allowFailure\`, or is read from \`errors\` or \`finally\`. Pebble then fails. A reader that is under a condition of its own is reported only
if a fixture shows that the two disagree.`,
  example: `${transformTask('order.id')}  runIf: "{{ trigger.body.paid }}"\n${logTask('"{{ outputs.reshape.value }}"')}`,
  *check({ types, flow }) {
    for (const { place, scalar, span, key, field, isGuarded } of soundReads(types)) {
      if (
        place.language !== 'pebble' ||
        isGuarded ||
        !field.absent ||
        pathOf(place.expression)?.join('.') !== `outputs.${key}`
      )
        continue;
      const { typed, expression } = place;
      const { guards, ran } = typed.state;
      const unmet = ran.get(key)?.filter((proviso) => !guards.includes(proviso)) ?? [];
      const fault = faultIn(field, ['absent'], types, types.samples.declared | types.samples.pooled);
      const isShown = fault !== undefined && seen(fault.worlds) !== 0n;
      const hasOwnGuard =
        guards.some((guard) => !ran.get(key)?.includes(guard)) ||
        typed.scopes.get(expression)?.variables !== typed.state.variables ||
        /\{%-?\s*if\b| \? /.test(scalar.value.slice(0, span.start));
      if (unmet.length === 0 || (!isShown && hasOwnGuard)) continue;

      const cause = isShown
        ? `does not run${fault.phrase.replace('absent', '')}`
        : unmet.includes(UNLESS_FAILED)
          ? 'may have failed or not have run'
          : 'runs only under a condition';
      const source = flow.task(key);
      yield {
        span: scalar.toFile(span),
        message: `${code(key)} ${cause}. It then has no outputs, and this template fails.`,
        related: [
          ...(source ? [{ span: source.label, message: 'The task is here.' }] : []),
          ...(isShown ? fault.related : []),
        ],
        fixes: [fallbackFor(expression, typed.site)],
      };
    }
  },
};
