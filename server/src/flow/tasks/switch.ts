import { mapOf } from '../../data/value';
import { booleanIn, objectIn, stringIn } from '../../shape/make';
import { resolvingState } from '../run/failure';
import { CORE } from '../typeNames';
import { ended } from '../types/flowState';
import type { TaskType } from './taskType';

export const SWITCH = `${CORE}flow.Switch`;

export const switchTask: TaskType = {
  type: SWITCH,
  required: ['value'],
  outputs: ({ live }) => objectIn(live, { value: stringIn(live), defaults: booleanIn(live) }),
  paths(step) {
    const value = step.task.property('value');
    const cases = step.task.property('cases');
    let rest = step.state;
    const taken = (cases?.kind === 'map' ? cases.entries : []).map(({ key }) => {
      const [matches, others] = step.splitOnText(value, key, rest);
      rest = others;
      return step.walk(`cases.${key}`, matches);
    });
    // With no match and no `defaults`, the task fails.
    return step.join([...taken, step.task.branches.has('defaults') ? step.walk('defaults', rest) : ended(rest)]);
  },
  async run(step) {
    const value = await resolvingState(step.properties.choice(step.required('value')));
    const cases = step.task.property('cases');
    const isMatched = cases?.kind === 'map' && cases.entries.some(({ key }) => key === value);
    const branch = isMatched ? `cases.${value}` : 'defaults';
    const tasks = step.task.branches.get(branch);
    step.reach(branch);
    if (!isMatched && !tasks)
      step.failAt('value', `No case matches ${JSON.stringify(value)}, and there are no \`defaults\`.`);
    step.setOutputs(mapOf({ value, defaults: !isMatched }));
    step.report.summary = `value is ${JSON.stringify(value)}${isMatched ? '' : ', so the defaults run'}`;
    return step.runChildren(tasks ?? []);
  },
};
