import { findRecursions } from '../jsonata/cost/recursion';
import type { Rule } from './rule';
import { transformTask } from './support/examples';
import { quote } from './support/typed';

export const endlessRecursion: Rule = {
  name: 'endless-recursion',
  severity: 'warning',
  explanation: `A function calls itself, directly or through others, and has no way out. Either every path through it makes
the call, or the conditions before the call read only arguments that are handed on unchanged.

Kestra fails the task when the calls nest deeper than \`maxDepth\`. But a call that is the last thing its function does
takes no depth. Only the task's \`timeout\` stops such a recursion, and there is none by default.`,
  example: transformTask(`(
  $pad := function($text) { $length($text) < 8 ? $pad($text) : $text };
  $pad(id)
)`),
  *check({ flow }) {
    for (const { scalar, tree, task } of flow.transforms) {
      for (const { calls, cause, isFlat } of findRecursions(tree)) {
        const names = calls.map(({ callee }) => quote(scalar, callee));
        const last = calls.at(-1);
        if (!last) continue;
        const through = names.length > 1 ? ` through ${names.slice(0, -1).join(' and ')}` : '';
        const why =
          cause === 'no-condition'
            ? 'on every path, so it never returns'
            : 'and changes nothing that its conditions read, so once it does, it never returns';
        const end = !isFlat
          ? 'Kestra fails the task at `maxDepth`.'
          : task.property('timeout')
            ? 'A tail call takes no depth, so it runs until the `timeout` of the task.'
            : 'A tail call takes no depth and the task has no `timeout`, so Kestra never stops it.';
        yield {
          span: scalar.toFile(last.site),
          message: `${names.at(-1)} calls itself${through} ${why}. ${end}`,
          related: calls
            .slice(0, -1)
            .map(({ site }) => ({ span: scalar.toFile(site), message: 'This call leads there.' })),
        };
      }
    }
  },
};
