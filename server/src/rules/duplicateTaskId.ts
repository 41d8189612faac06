import type { Task } from '../flow/task';
import { code } from '../text/words';
import { logTask } from './support/examples';
import type { Rule } from './rule';

export const duplicateTaskId: Rule = {
  name: 'duplicate-task-id',
  severity: 'error',
  mayRefuse: true,
  explanation: `A task id must be unique in the whole flow, across branches, nesting levels, \`errors\` and \`finally\`.
Kestra refuses to save the flow otherwise.`,
  example: logTask('Accepted') + logTask('Forwarded'),
  *check({ flow }) {
    const seen = new Map<string, Task>();
    for (const task of flow.tasks.toSorted((a, b) => a.node.start - b.node.start)) {
      const first = seen.get(task.id);
      if (!first) seen.set(task.id, task);
      else if (task.id !== '') {
        yield {
          span: task.label,
          message: `Another task has the id ${code(task.id)}. Ids are unique across the whole flow.`,
          related: [{ span: first.label, message: 'The first task with this id.' }],
          isRefused: true,
        };
      }
    }
  },
};
