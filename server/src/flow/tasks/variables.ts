/** The tasks that change `vars`. */
import { summarize } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { mapOf, merged, valueAt, type ValueMap } from '../../data/value';
import { asText } from '../run/properties';
import type { Step } from '../run/step';
import { CORE, SET_VARIABLES } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const setVariables: TaskType = {
  type: SET_VARIABLES,
  required: ['variables'],
  runsIn: 'executor',
  outputs: noOutputs,
  async run(step) {
    const [current, added] = [varsOf(step), await step.map('variables')];
    const taken = [...added.keys()].filter((name) => current.has(name));
    if (taken.length > 0 && !(await step.flag('overwrite', true)))
      step.failAt(
        'variables',
        `\`overwrite\` is set to false and the following variables already exist: ${taken.join(',')}`,
      );
    step.world.variables.set('vars', merged(current, added));
    step.report.summary = summarize(added);
  },
};

export const unsetVariables: TaskType = {
  type: `${CORE}execution.UnsetVariables`,
  required: ['variables'],
  runsIn: 'executor',
  outputs: noOutputs,
  async run(step) {
    const node = step.required('variables');
    const listed =
      node.kind === 'list' ? await step.properties.leaves(node) : tryReadJson(await step.properties.text(node));
    const names = Array.isArray(listed)
      ? listed.map(asText)
      : step.failAt('variables', 'This must be a list of names.');
    const ignoresMissing = await step.flag('ignoreMissing', false);
    let vars = varsOf(step);
    for (const path of names.map((name) => name.split('.'))) {
      if (valueAt(vars, path) !== undefined) vars = without(vars, path);
      else if (!ignoresMissing)
        step.failAt('variables', `Variable '${path.at(-1)}' not found and \`ignoreMissing\` is false`);
    }
    step.world.variables.set('vars', vars);
    step.report.summary = `unsets ${names.join(', ')}`;
  },
};

function varsOf({ world }: Step): ValueMap {
  const vars = world.variables.get('vars');
  return vars instanceof Map ? vars : mapOf({});
}

function without(map: ValueMap, [key = '', ...rest]: readonly string[]): ValueMap {
  const [copy, inner] = [new Map(map), map.get(key)];
  if (rest.length > 0 && inner instanceof Map) copy.set(key, without(inner, rest));
  else copy.delete(key);
  return copy;
}
