import { contentOf } from '../../server/src/data/content';
import { FlowFile } from '../../server/src/flow/flow';
import { runFlow } from '../../server/src/flow/run/execution';
import { NO_HOST } from '../../server/src/flow/run/host';
import { CORE, fixtureOf } from './flows';

export const ITEMS = 'io.kestra.plugin.transform.jsonata.TransformItems';

/** A flow with no trigger. */
export const plainFlow = (tasks, rest = '') => `id: test\nnamespace: demo\ntasks:\n${tasks}\n${rest}`;

export const itemsTask = (id, from, expression, more = '') =>
  `- id: ${id}\n  type: ${ITEMS}\n  from: "{{ ${from} }}"\n  expression: ${JSON.stringify(expression)}\n${more && `  ${more}\n`}`;

export const say = (id, template) => `- id: ${id}\n  type: ${CORE}log.Log\n  message: ${JSON.stringify(template)}\n`;

/** A run in which `fileURI('in')` is a file with this text. */
export function runOn(file, tasks, version = '2.0') {
  const host = { ...NO_HOST, file: () => contentOf(file) };
  return runFlow(new FlowFile(plainFlow(tasks), version).flows[0], fixtureOf(), { host });
}

/** Our answer to a request of the oracle's Ion engine. A failure gives null. */
export async function answerOf({ file, expr, explode = true, json }, version = '2.0') {
  const tasks =
    json !== undefined
      ? say('say', "{{ fromJson(read('in')) | toIon }}")
      : expr === undefined
        ? say('say', "{{ fromIon(read('in'), allRows=true) }}")
        : itemsTask('items', "fileURI('in')", expr, `explodeArray: ${explode}`) +
          say('say', '{{ read(outputs.items.uri) }}');
  const { state, steps } = await runOn(json ?? file, tasks, version);
  return { result: state === 'FAILED' ? null : steps.at(-1).logs[0], caveats: steps[0].caveats };
}
