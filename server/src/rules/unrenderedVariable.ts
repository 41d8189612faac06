import { child, wordOf } from '../flow/yaml';
import { pathOf } from '../pebble/ast';
import { covers } from '../text/span';
import { fixIn, type Rule } from './rule';
import { logTask } from './support/examples';
import { severityOfFailureIn } from './support/severity';
import { quote, soundTemplates, wrap } from './support/typed';

export const unrenderedVariable: Rule = {
  name: 'unrendered-variable',
  severity: 'warning',
  explanation: `Kestra renders a property once, and does not render \`variables\` at all. So a variable that holds \`{{ … }}\` prints its braces,
unless it is read through \`render()\`. Some plugins render a property twice, so in their tasks this is only a note.`,
  example: `${logTask('"{{ vars.who }}"')}\nvariables:\n  who: "{{ trigger.body.user }}"\n`,
  *check({ types, flow }) {
    for (const { site } of soundTemplates(types)) {
      const { scalar, template, property } = site;
      // `render` goes on until nothing changes, and a header is rendered twice.
      if (property === 'variables' || property === 'headers') continue;
      for (const expression of template.expressions) {
        const [root, ...keys] = pathOf(expression) ?? [];
        const written =
          root === 'vars' && expression.kind !== 'group'
            ? wordOf(keys.reduce(child, child(flow.node, 'variables')))
            : undefined;
        if (!written || !/\{\{.*\}\}|\{%.*%\}/s.test(written)) continue;
        if (
          template.expressions.some(
            (outer) => outer.kind === 'call' && outer.name.text.startsWith('render') && covers(outer, expression),
          )
        )
          continue;
        yield {
          span: scalar.toFile(expression),
          severity: severityOfFailureIn(site) === 'error' ? 'warning' : 'info',
          message: `${quote(scalar, expression)} holds a template, which is printed as it stands. Read it through \`render()\`.`,
          fixes: [fixIn(scalar, 'Read it through `render()`', wrap(expression, 'render(', ')'))],
        };
      }
    }
  },
};
