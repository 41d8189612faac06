import type { Tree } from '../jsonata/ast';
import type { StrayBraces } from '../jsonata/embedded';
import { insert, span, textOf, type Edit } from '../text/span';
import { code } from '../text/words';
import { transformTask } from './support/examples';
import { fixIn, type Rule } from './rule';

const OPENS: Record<string, string> = { '{{': 'an expression', '{%': 'a tag', '{#': 'a comment' };

export const pebbleBraces: Rule = {
  name: 'pebble-braces',
  severity: 'error',
  explanation: `Kestra renders \`expression\` with Pebble before JSONata sees it, and Pebble knows nothing of JSONata's
strings, patterns or comments. Every \`{{\`, \`{%\` and \`{#\` is Pebble's. The usual case is a function that returns an object.
The fix puts a space between the braces or, inside a string or pattern, wraps it in \`{% raw %}\`.`,
  example: transformTask('$map(items, function($item) {{ "sku": $item.sku }})'),
  *check({ flow }) {
    for (const { scalar, strayBraces, tree } of flow.transforms) {
      for (const stray of strayBraces) {
        const braces = span(stray.offset, stray.offset + 2);
        const text = textOf(scalar.value, braces);
        const effect = stray.fails ? 'and fails on it' : 'and cuts it out of the text';
        const { title, edits } = repairOf(stray, scalar.value, tree);
        yield {
          span: scalar.toFile(braces),
          message: `Pebble reads this ${code(text)} before JSONata does, takes it for the start of ${OPENS[text]}, ${effect}.`,
          severity: stray.fails ? 'error' : 'warning',
          fixes: [fixIn(scalar, title, edits, stray.fails)],
        };
      }
    }
  },
};

function repairOf({ offset, token }: StrayBraces, source: string, tree: Tree): { title: string; edits: Edit[] } {
  if (token.kind === 'operator' || token.kind === 'comment') {
    // The closing pair does no harm, but is spaced too, to match.
    const inner = tree.nodes.find((node) => node.kind === 'object' && node.start === offset + 1);
    const edits = [insert(offset + 1, ' '), ...(inner && source[inner.end] === '}' ? [insert(inner.end, ' ')] : [])];
    return { title: `Write ${code(`{ ${source.charAt(offset + 1)}`)} with a space`, edits };
  }
  // `raw` cannot span lines, and must not take in a template that is meant as one.
  const whole = textOf(source, token);
  const kept = whole.includes('\n') || whole !== textOf(tree.source, token) ? span(offset, offset + 2) : token;
  return {
    title: 'Wrap it in `{% raw %}`, so that JSONata gets it as written',
    edits: [insert(kept.start, '{% raw %}'), insert(kept.end, '{% endraw %}')],
  };
}
