import { outputReferencesOf } from '../flow/outputReferences';
import { replace, span } from '../text/span';
import { code, nearest } from '../text/words';
import { logTask, transformTask } from './support/examples';
import { fixIn, misnamed, type Rule } from './rule';
import { severityOfFailureIn } from './support/severity';

export const unknownTask: Rule = {
  name: 'unknown-task',
  severity: 'error',
  explanation: `\`outputs.x\` names a task that the flow does not have. Kestra fails with "Unable to find \`x\`". Behind \`??\`,
\`default\` or a test it is a warning, because the fallback is then always taken.`,
  example: transformTask('order.id') + logTask('"{{ outputs.reshap.value }}"'),
  *check({ flow }) {
    if (flow.document.problems.length > 0) return;
    const ids = new Set(flow.tasks.flatMap(({ outputIds }) => outputIds));
    for (const { site, name, isGuarded } of outputReferencesOf(flow)) {
      if (ids.has(name.text)) continue;
      const { scalar } = site;
      const meant = nearest(name.text, ids);
      const finding = misnamed(scalar, name, `No task has the id ${code(name.text)}.`, meant);
      const needsBrackets = meant?.includes('-') && scalar.value[name.start - 1] === '.';
      const fixes = needsBrackets
        ? [
            fixIn(scalar, `Change to ${code(`['${meant}']`)}`, [
              replace(span(name.start - 1, name.end), `['${meant}']`),
            ]),
          ]
        : finding.fixes;
      yield { ...finding, fixes, severity: isGuarded ? 'warning' : severityOfFailureIn(site) };
    }
  },
};
