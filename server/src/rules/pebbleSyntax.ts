import { logTask } from './support/examples';
import { problemIn, type Rule } from './rule';
import { severityOfFailureIn } from './support/severity';

export const pebbleSyntax: Rule = {
  name: 'pebble-syntax',
  severity: 'error',
  explanation: `The template is not valid Pebble. Kestra saves the flow all the same, and fails when it renders the
property. In \`variables\`, and in the tasks of other plugins, it is a warning, because those are not always rendered.`,
  example: logTask('"{{ trigger.body.paid && trigger.body.shipped }}"'),
  *check({ flow }) {
    for (const site of flow.templates) {
      for (const problem of site.template.problems)
        yield { ...problemIn(site.scalar, problem), severity: severityOfFailureIn(site) };
    }
  },
};
