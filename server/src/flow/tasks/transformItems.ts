import { contentOf, type Content } from '../../data/content';
import { summarize } from '../../data/print';
import { readJson } from '../../data/readJson';
import { mapOf } from '../../data/value';
import { withPlaceholdersAs } from '../../pebble/placeholders';
import { printed } from '../../pebble/render';
import { changed, itemOf, union, within, without, withoutNullMembers } from '../../shape/combine';
import { numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { NEVER, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { abbreviate, code } from '../../text/words';
import { describeRecords } from '../run/records';
import type { Step } from '../run/step';
import { TRANSFORM_ITEMS } from '../typeNames';
import type { TypedStep } from '../types/typedStep';
import { valueOf } from '../yaml';
import type { TaskType } from './taskType';
import { StepExpression } from './transform';
import { Batch } from './transformBatch';

export const transformItems: TaskType = {
  type: TRANSFORM_ITEMS,
  required: ['from', 'expression'],
  outputs(step) {
    const { live } = step;
    const { string } = step.printedBy(step.task.property('from'));
    const known = within(
      (string?.role === 'file' || string?.role === 'ion-file' ? string.encodes : NEVER) ?? NEVER,
      live,
    );
    const encodes = recordOf(step, step.transform(union(known, unknownIn(live & ~known.worlds))));
    return objectIn(live, {
      uri: stringIn(live, { role: 'ion-file', encodes }),
      processedItemsTotal: numberIn(live, 0),
    });
  },
  async run(step) {
    const expression = await StepExpression.of(step);
    const input = await inputOf(step);
    const batch = new Batch(step, expression, await expression.settings(), await step.flag('explodeArray', true));
    const { content, records } = await batch.run(input);
    const uri = step.store(`${step.task.id}.ion`, content);
    step.setOutputs(mapOf({ uri, processedItemsTotal: records.count }));
    const [first] = records.first;
    const sample = first === undefined ? '' : `: ${summarize(readJson(first))}${records.count > 1 ? ' …' : ''}`;
    step.report.summary = describeRecords(records) + sample;
  },
};

/** What each written record can be. Nothing is written as null. */
function recordOf({ task, live }: TypedStep, result: Shape): Shape {
  const node = task.property('explodeArray');
  const setting = node ? printed(valueOf(node)) : 'true';
  if (setting.includes('{')) return unknownIn(live);
  const items = result.array && !/^false$/i.test(setting) ? itemOf(result.array) : undefined;
  const record = withoutNullMembers(items ? union(without(result, 'array'), items) : result);
  return changed(record, { absent: NOWHERE, null: record.null | record.absent, collapsed: undefined });
}

async function inputOf(step: Step): Promise<Content> {
  const { storage, givenInput } = step;
  if (givenInput !== undefined) return storage.host.payload ?? contentOf(givenInput);
  const uri = await step.properties.text(step.required('from'));
  const illegal = /[\s"<>\\^`{|}]/.exec(withPlaceholdersAs('', uri));
  if (!illegal && /^(?:kestra:|<)/.test(uri)) return step.open(uri, 'from');
  const message = illegal
    ? `Illegal character at index ${illegal.index}: ${abbreviate(uri, 200)}`
    : `Invalid internal storage ${/^[a-z][\w+.-]*:/i.test(uri) ? 'scheme' : 'uri'}, got uri '${uri}'`;
  const summary = uri.startsWith('kestra:')
    ? `\`from\` has ${JSON.stringify(illegal?.[0])} in it, which no URI can have.`
    : `\`from\` must be the \`kestra://\` address of a file, but is ${uri === '' ? 'empty' : code(uri)}.`;
  return step.failAt('from', message, { summary });
}
