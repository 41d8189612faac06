import { BUILTINS } from '../jsonata/builtins';
import { code, nearest } from '../text/words';
import { transformTask } from './support/examples';
import { misnamed, type Rule } from './rule';
import { isCalled } from './unknownFunction';

export const unboundVariable: Rule = {
  name: 'unbound-variable',
  severity: 'warning',
  explanation: `Nothing gives this variable a value, so it is nothing. JSONata raises no error: the key or total that it
feeds is silently left out. A binding holds from its \`:=\` to the end of the enclosing \`( )\`.`,
  example: transformTask('( $total := $sum(items.price); { "total": $totl } )'),
  *check({ flow }) {
    for (const { scalar, tree, scopes } of flow.transforms) {
      for (const variable of tree.isSound ? scopes.references : []) {
        if (!scopes.isUnbound(variable) || isCalled(variable)) continue;
        const name = code(`$${variable.name}`);
        const binding = tree.nodes.find(
          (node) => node.kind === 'variable' && node.name === variable.name && !scopes.references.includes(node),
        );
        if (binding) {
          const where =
            (binding.parent ?? binding).end > variable.start
              ? 'only further on'
              : 'only inside another block or function';
          const related = [{ span: scalar.toFile(binding), message: 'It is bound here.' }];
          yield {
            span: scalar.toFile(variable),
            message: `${name} is bound ${where}, so here it is nothing.`,
            related,
          };
        } else {
          const isArgument = variable.parent?.kind === 'call';
          const meant =
            nearest(
              variable.name,
              scopes.bindingsVisibleFrom(variable).map(({ name }) => name),
            ) ?? (isArgument && variable.name.length > 4 ? nearest(variable.name, BUILTINS.keys()) : undefined);
          yield misnamed(scalar, variable, `${name} is never bound, so it is nothing.`, meant && `$${meant}`);
        }
      }
    }
  },
};
