import { code } from '../text/words';
import { logTask } from './support/examples';
import type { Rule } from './rule';

export const yamlAlias: Rule = {
  name: 'yaml-alias',
  severity: 'error',
  explanation: `Kestra does not expand YAML anchors. It reads \`*name\` as the text "name", and \`<<\` as an ordinary key.
Put a shared value under \`variables\` and read it as \`{{ vars.name }}\`.`,
  example: logTask('&greeting Hello', 'first') + logTask('*greeting', 'second'),
  *check({ flow }) {
    for (const node of flow.document.nodes) {
      if (node.kind !== 'alias') continue;
      const message = `Kestra does not expand YAML aliases: it reads ${code(`*${node.value}`)} as the text ${code(node.value)}. Write the value out, or put it under \`variables\`.`;
      yield { span: node, message };
    }
  },
};
