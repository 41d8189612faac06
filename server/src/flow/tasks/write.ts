import { splitRecords } from '../../data/splitRecords';
import { mapOf } from '../../data/value';
import { objectIn, stringIn, unknownIn } from '../../shape/make';
import type { Shape } from '../../shape/shape';
import { count } from '../../text/words';
import { CORE } from '../typeNames';
import type { TypedStep } from '../types/typedStep';
import { wordOf } from '../yaml';
import type { TaskType } from './taskType';

export const write: TaskType = {
  type: `${CORE}storage.Write`,
  required: ['content'],
  outputs: (step) => objectIn(step.live, { uri: stringIn(step.live, { role: 'file', encodes: contentShape(step) }) }),
  async run(step) {
    const content = await step.properties.text(step.required('content'));
    const extension = (await step.text('extension')) || '.tmp';
    const name = step.task.id + (extension.startsWith('.') ? '' : '.') + extension;
    step.setOutputs(mapOf({ uri: step.store(name, content) }));
    step.report.input = content;
    step.report.summary = `stores ${count(Buffer.byteLength(content), 'byte')} as ${name}`;
  },
};

/** The first of several records says nothing of the others. */
function contentShape(step: TypedStep): Shape {
  const written = (wordOf(step.task.property('content')) ?? '').replace(/\{\{.*?\}\}/gs, '0');
  const [, second] = splitRecords([written]);
  return second ? unknownIn(step.live) : step.jsonOf('content');
}
