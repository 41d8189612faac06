import type { TemplateSite } from '../flow/flow';
import { taskTypeOf } from '../flow/tasks';
import { CORE } from '../flow/typeNames';
import { logTask } from './support/examples';
import { problemIn, type Rule, type Severity } from './rule';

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

/** A template that cannot render is an error only where it is certain to be rendered. */
export function severityOfFailureIn({ owner, property }: TemplateSite): Severity {
  const isRendered = owner ? owner.type.startsWith(CORE) || taskTypeOf(owner) !== undefined : property === 'outputs';
  return isRendered ? 'error' : 'warning';
}
