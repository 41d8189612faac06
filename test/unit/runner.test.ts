import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { runFlow } from '../../server/src/flow/run/execution';
import { FlowFile } from '../../server/src/flow/flow';
import { Runner, startWorkerAhead } from '../../server/src/workspace/worker/runner';
import { RunRecorder } from '../../server/src/workspace/running/runRecorder';
import { fixtureOf, flowOf, logTask } from '../support/flows';

const workers = vi.hoisted(() => []);
vi.mock('node:worker_threads', () => ({
  Worker: class extends EventEmitter {
    ref = vi.fn();
    unref = vi.fn();
    postMessage = vi.fn();
    terminate = async () => 1;
    number = workers.push(this);
  },
}));

test('a worker that is killed ends its job at once, and no later job goes to one', async () => {
  const onStopped = vi.fn();
  const runner = new Runner(onStopped);
  const start = () => runner.job('run', {}, { timeLimit: 3600 });
  const killed = start();
  workers[0].emit('exit', 1);
  expect(await killed).toMatchObject({ kind: 'stopped', cause: 'fault' });
  startWorkerAhead();
  workers[1].emit('exit', 1);
  const next = start();
  workers[2].emit('message', { kind: 'done', result: 1, heapSize: 0 });
  expect(await next).toEqual({ kind: 'done', result: 1 });
  workers[2].emit('exit', 1);
  const last = start();
  workers[3].emit('message', { kind: 'done', result: 2, heapSize: 0 });
  expect(await last).toEqual({ kind: 'done', result: 2 });
  expect(onStopped).toHaveBeenCalledOnce();
});

test('a step in which the program itself fails is shown as failed, with the cause', async () => {
  const [flow] = new FlowFile(flowOf(logTask(`"{{ read('a.txt') }}"`))).flows;
  const recorder = new RunRecorder({});
  const host = {
    file() {
      throw new TypeError('unforeseen');
    },
  };
  const onStep = (index, step, hasEnded) => recorder.add({ kind: 'step', index, step, hasEnded });
  await expect(runFlow(flow, fixtureOf(), { host, onStep })).rejects.toThrow('unforeseen');
  const { report } = recorder.resultOf({ kind: 'stopped', cause: 'fault', message: 'Stopped: unforeseen.' });
  expect(report.steps).toMatchObject([{ state: 'FAILED', error: 'Stopped: unforeseen.' }]);
});
