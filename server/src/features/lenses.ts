import { isTransform } from '../flow/flow';
import { payloadRouteOf } from '../flow/payloadRoute';
import type { Need } from '../pebble/errors';
import { needOf, reportOf, type FlowRun } from './flowRun';

export interface Lens {
  readonly offset: number;
  readonly title: string;
  readonly action:
    'run' | 'pickFixture' | 'newFixture' | 'openFixture' | 'clear' | 'runTransform' | 'measureCost' | 'writeMock';
  readonly task?: string;
}

export function lensesOf(run: FlowRun): Lens[] {
  const { flow, fixture, fixtureCount, result } = run;
  const atTop = (title: string, action: Lens['action']): Lens => ({ offset: flow.node.start, title, action });
  const lenses: Lens[] = [];
  if (fixture !== undefined) {
    lenses.push(atTop(`▷ Run on ${fixture}`, 'run'), atTop(`Pick fixture (${fixtureCount})`, 'pickFixture'));
    lenses.push(atTop(result?.kind === 'broken-fixture' ? 'Open the broken fixture' : 'Open fixture', 'openFixture'));
  } else if (payloadRouteOf(flow)) {
    lenses.push(atTop('＋ Add a fixture to run this flow', 'newFixture'));
  } else {
    lenses.push(atTop('▷ Run locally', 'run'));
  }
  if (result) lenses.push(atTop('Clear', 'clear'));

  for (const task of flow.tasks) {
    const { id, node } = task;
    const atTask = (title: string, action: Lens['action']): Lens => ({ offset: node.start, title, action, task: id });
    if (id === '') continue;
    if (isTransform(task)) lenses.push(atTask('Run only this transform', 'runTransform'));
    if (isTransform(task)) lenses.push(atTask('Measure cost', 'measureCost'));
  }
  const report = reportOf(run);
  const { need, step } = (report && needOf(report)) ?? {};
  if (need && (need.kind !== 'trigger' || fixture !== undefined)) {
    lenses.push({
      offset: ((step && flow.task(step.id)) ?? flow).node.start,
      title: mockTitle(need),
      action: 'writeMock',
    });
  }
  return lenses;
}

function mockTitle({ kind, id }: Need): string {
  if (kind === 'task') return `Write a mock for ${id}`;
  return `Give ${kind === 'kv' ? `kv('${id}')` : kind === 'input' ? `inputs.${id}` : `trigger.${id}`} a value`;
}
