import { EarlyExit } from '../run/failure';
import { END_STATES, isFailure } from '../run/report';
import { CORE } from '../typeNames';
import { ended } from '../types/flowState';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const exit: TaskType = {
  type: `${CORE}execution.Exit`,
  required: [],
  runsIn: 'executor',
  outputs: noOutputs,
  paths: ({ state }) => ended(state),
  async run(step) {
    const written = (await step.text('state'))?.trim().toUpperCase() ?? 'SUCCESS';
    const name = written === 'CANCELED' && step.world.flow.version === '1.3' ? 'CANCELLED' : written;
    const state =
      END_STATES.find((one) => one === name) ??
      step.failAt('state', `The state must be one of ${END_STATES.join(', ')}.`);
    step.report.summary = `ends the ${step.world.variables.has('item') ? 'iteration' : 'execution'} as ${state}`;
    step.report.isRejection = isFailure(state);
    throw new EarlyExit(state);
  },
};
