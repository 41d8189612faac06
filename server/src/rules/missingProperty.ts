import { taskTypeOf } from '../flow/tasks';
import { shortTypeName, TRANSFORM_VALUE } from '../flow/typeNames';
import { entryOf } from '../flow/yaml';
import { replace } from '../text/span';
import { code, nearest } from '../text/words';
import type { Rule } from './rule';

export const missingProperty: Rule = {
  name: 'missing-property',
  severity: 'error',
  mayRefuse: true,
  explains: ['unknown-property'],
  explanation: `A task lacks a property without which Kestra refuses to save it: \`id\` and \`type\` on any task, \`from\` and
\`expression\` on a transform, and the required properties of the other simulated types.`,
  example: `- id: reshape\n  type: ${TRANSFORM_VALUE}\n  form: "{{ trigger.body }}"\n  expression: order.id\n`,
  *check({ flow }) {
    // In broken YAML a property may be there and only be out of the parser's sight.
    if (flow.document.problems.length > 0) return;
    for (const task of flow.tasks) {
      for (const name of ['id', 'type', ...(taskTypeOf(task)?.required ?? [])]) {
        if (task.property(name)) continue;
        const subject = task.type === '' || name === 'id' ? 'This task' : shortTypeName(task.type);
        const message = `${subject} needs ${code(name)}.`;
        const empty = entryOf(task.node, name);
        const slip = task.node.entries.find(({ key }) => nearest(key, [name]));
        if (empty) {
          yield { span: empty.keyNode, message: `${code(name)} has no value. ${message}`, isRefused: true };
        } else if (slip) {
          const fix = { title: `Change to ${code(name)}`, safe: false, edits: [replace(slip.keyNode, name)] };
          yield {
            span: slip.keyNode,
            message: `${message} Is ${code(slip.key)} meant to be it?`,
            fixes: [fix],
            isRefused: true,
          };
        } else {
          // A default set on the server for a whole plugin can supply where to send to.
          const isCertain = name !== 'url' && name !== 'uri';
          if (isCertain) yield { span: task.label, message, isRefused: true };
          else
            yield {
              span: task.label,
              message: `${message.slice(0, -1)}, unless the server has a default for it.`,
              severity: 'warning',
            };
        }
      }
    }
  },
};
