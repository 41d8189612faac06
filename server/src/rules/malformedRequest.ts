import { CORE } from '../flow/typeNames';
import { entryOf } from '../flow/yaml';
import { lineBreakOf, lineStart } from '../text/lines';
import { insert, replace, textOf } from '../text/span';
import { code } from '../text/words';
import type { Rule } from './rule';

export const malformedRequest: Rule = {
  name: 'malformed-request',
  severity: 'warning',
  explanation: `An HTTP task does not send what it seems to. Without \`method\` it is a GET, even if it has a body. A value under \`params\` must be
text or a list: a bare number or boolean fails the task, which is an error.`,
  example: `- id: forward\n  type: ${CORE}http.Request\n  uri: https://example.com/orders\n  body: "{{ trigger.body | toJson }}"\n`,
  *check({ flow }) {
    const { text } = flow;
    for (const task of flow.tasks.filter(
      ({ type }) => type === `${CORE}http.Request` || type === `${CORE}http.Download`,
    )) {
      const body = entryOf(task.node, 'body') ?? entryOf(task.node, 'formData');
      if (body && !task.property('method')) {
        const { keyNode } = body;
        const isInBrackets = keyNode.kind === 'scalar' && keyNode.text?.place.inBrackets;
        const gap = isInBrackets
          ? ', '
          : lineBreakOf(text) + ' '.repeat(keyNode.start - lineStart(text, keyNode.start));
        const fix = { title: 'Add `method: POST`', safe: false, edits: [insert(keyNode.start, `method: POST${gap}`)] };
        yield {
          span: keyNode,
          message: `This request has ${code(body.key)} but no \`method\`, so it is sent as a GET.`,
          fixes: [fix],
        };
      }
      const parameters = task.property('params');
      for (const { key, value } of parameters?.kind === 'map' ? parameters.entries : []) {
        if (value.kind !== 'scalar' || value.value === null || typeof value.value === 'string') continue;
        const fix = { title: 'Put it in quotes', safe: true, edits: [replace(value, `"${textOf(text, value)}"`)] };
        yield {
          span: value,
          severity: 'error',
          message: `The parameter ${code(key)} must be text or a list, or the task fails. Put it in quotes.`,
          fixes: [fix],
        };
      }
    }
  },
};
