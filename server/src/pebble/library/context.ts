/** The functions that read the variables of an execution. */
import { mapOf, valueAt, type Value } from '../../data/value';
import { memberOf, PebbleError } from '../errors';
import { inHashOrder, javaString } from '../java';
import type { Builtin, Builtins, Call } from './builtin';

const allVariables: Builtin = { apply: (_, { environment }) => inHashOrder(environment.variables) };

export const CONTEXT_FUNCTIONS: Builtins = {
  fetchContext: allVariables,
  printContext: allVariables,
  env: { only: '2.0', parameters: ['name', 'default'], required: 1, apply: (_, call) => environmentVariable(call) },
  tasksWithState: { parameters: ['state'], required: 1, apply: (_, call) => tasksWithState(call) },
  currentEachOutput: { only: '1.3', parameters: ['outputs'], required: 1, apply: (_, call) => currentEachOutput(call) },
  loopOutputs: { only: '2.0', parameters: ['outputs', 'name'], required: 2, apply: (_, call) => loopOutputs(call) },
};

function environmentVariable(call: Call): Value {
  const envs = call.environment.variables.get('envs');
  const value = envs instanceof Map ? memberOf(envs, call.text('name')) : undefined;
  return (value ?? '') === '' ? call.value('default') : (value ?? null);
}

/** A task in a loop has a state for each of its values. */
function tasksWithState(call: Call): Value {
  const state = call.text('state').toUpperCase();
  const entries = (value: Value | undefined): [string, Value][] => (value instanceof Map ? [...value] : []);
  return entries(call.environment.variables.get('tasks')).flatMap(([taskId, runs]) =>
    entries(runs).flatMap(([key, run]) => {
      const [found, value] = run instanceof Map ? [run.get('state'), key] : [key === 'state' ? run : null, undefined];
      return found === state ? [inHashOrder(mapOf({ taskId, state, value }))] : [];
    }),
  );
}

/** Outputs nest by the value of each loop around the task, outermost first. */
function currentEachOutput(call: Call): Value {
  const { variables } = call.environment;
  const parents = variables.get('parents');
  if (!Array.isArray(parents)) throw new PebbleError('`currentEachOutput` works only in a loop');
  let outputs = call.value('outputs');
  const around = parents.toReversed().filter((parent) => valueAt(parent, ['taskrun']) !== undefined);
  for (const holder of [...around, variables]) {
    if (!(outputs instanceof Map)) return call.refuse(outputs, "the map of a task's outputs");
    const value = valueAt(holder, ['taskrun', 'value']);
    outputs = value === undefined ? null : (memberOf(outputs, javaString(value)) ?? null);
    if (outputs === null) break;
  }
  return outputs;
}

function loopOutputs(call: Call): Value {
  const name = call.text('name');
  return call.asList(call.value('outputs')).map((round) => {
    const outputs = valueAt(round, ['outputs']);
    return outputs instanceof Map ? (memberOf(outputs, name) ?? null) : null;
  });
}
