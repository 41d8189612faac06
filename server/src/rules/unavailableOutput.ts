import { absenceOf, outputReferencesOf, type Absence } from '../flow/outputReferences';
import { code } from '../text/words';
import { logTask, transformTask } from './support/examples';
import type { Rule } from './rule';

const REASONS: Record<Absence, string> = {
  itself: 'is this task, which has no outputs until it has run',
  later: 'runs later, so it has no outputs yet',
  'other-branch': 'is in another branch, so it has not run when this one does',
  'in-loop': 'is in a `Loop`, which hands back only what it declares under its own `outputs`',
  disabled: 'is disabled, so it has no outputs',
};

export const unavailableOutput: Rule = {
  name: 'unavailable-output',
  severity: 'error',
  explanation: `\`outputs.x\` names a task that cannot have run yet: a later one, one in the other branch, a disabled one, or
the task itself. The tasks in a \`Loop\` have no outputs after it. Inside loops, \`Parallel\` and \`Dag\` the order is not judged.`,
  example: logTask('"{{ outputs.reshape.value }}"') + transformTask('order.id'),
  *check({ flow }) {
    if (flow.document.problems.length > 0) return;
    for (const { site, name, isGuarded } of outputReferencesOf(flow)) {
      const source = flow.task(name.text);
      const absence = source && absenceOf(flow, source, site);
      if (!source || !absence || (isGuarded && absence === 'disabled')) continue;
      yield {
        span: site.scalar.toFile(name),
        message: `${code(name.text)} ${REASONS[absence]}.`,
        severity: isGuarded ? 'warning' : 'error',
        related: absence === 'itself' ? [] : [{ span: source.label, message: 'The task is here.' }],
      };
    }
  },
};
