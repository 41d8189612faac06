import { isTruthyText } from '../../pebble/operators';
import { count } from '../../text/words';
import { attempted, StepFailure } from '../run/failure';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import { itemsOf, wordOf } from '../yaml';
import type { TaskType } from './taskType';

export const assert: TaskType = {
  type: `${CORE}execution.Assert`,
  required: ['conditions'],
  outputs: noOutputs,
  paths(step) {
    return itemsOf(step.task.property('conditions')).reduce((state, condition) => {
      const [holds, fails] = step.split(condition, state);
      step.reject(fails);
      return { ...holds, guards: state.guards };
    }, step.state);
  },
  async run(step) {
    const conditions = itemsOf(step.required('conditions'));
    for (const condition of conditions) {
      const text = await attempted(step.properties.choice(condition));
      const subject = `Assertion \`${wordOf(condition)}\` failed`;
      step.reach(String(typeof text === 'string' && isTruthyText(text)), condition.start);
      if (text instanceof StepFailure) step.log(`${subject}, failed to render \`${text.message}\``, 'ERROR');
      else if (!isTruthyText(text)) step.log(`${subject}!`, 'ERROR');
    }
    const failed = step.report.logs.length;
    step.report.summary = `${count(conditions.length, 'assertion')} passed`;
    if (failed > 0)
      throw new StepFailure(
        [`${count(failed, 'assertion')} failed!`, await step.text('errorMessage')].filter(Boolean).join('\n'),
        { isRejection: true },
      );
  },
};
