import { isTransform } from '../flow/flow';
import { needsPayload, payloadRouteOf } from '../flow/payloadRoute';
import { entryOf } from '../flow/yaml';
import type { Need } from '../pebble/errors';
import { count, number } from '../text/words';
import { needOf, reportOf, type FlowRun } from './flowRun';
import { sumUp, type Tally } from './testing/result';

export interface Lens {
  readonly offset: number;
  readonly title: string;
  readonly action:
    | 'run'
    | 'pickFixture'
    | 'newFixture'
    | 'openFixture'
    | 'clear'
    | 'runTransform'
    | 'measureCost'
    | 'writeMock'
    | 'test'
    | 'probe'
    | 'profile';
  readonly task?: string;
}

/** What a click does, for those who have not read the manual. */
export const TOOLTIPS: Readonly<Record<Lens['action'], string>> = {
  run: 'Show what each step would do. Nothing is sent, and no script is started.',
  pickFixture: 'Run the flow on another payload, or add one',
  newFixture: 'Paste or import a payload. It types the flow, and the flow runs on it.',
  openFixture: 'Open the payload beside the flow',
  clear: 'Remove the results until the next run',
  runTransform: 'Open its result as JSON beside the flow',
  measureCost: 'See how its work grows with larger payloads',
  writeMock: 'Write what the run lacks into a file beside the flow',
  test: 'Run all fixtures as tests',
  probe: 'Damage the payloads to find one that breaks the flow',
  profile: 'See which fields the payloads have, and how often',
};

/** What is about one run stands above the flow, and what is about all fixtures above `tasks`, so that both rows are short. */
export function lensesOf(run: FlowRun, tally?: Tally, hasStoredProfile = false): Lens[] {
  const { flow, fixture, fixtureCount, result } = run;
  const atTop = (title: string, action: Lens['action']): Lens => ({ offset: flow.node.start, title, action });
  const lacksData = fixture === undefined && needsPayload(flow);
  const lenses: Lens[] = [];
  if (fixture !== undefined) {
    lenses.push(atTop(`▷ Run on ${fixture}`, 'run'), atTop(`Pick fixture (${number(fixtureCount)})`, 'pickFixture'));
    const offset = (entryOf(flow.node, 'tasks')?.keyNode ?? flow.node).start;
    lenses.push(
      { offset, title: tallyTitle(tally, fixtureCount), action: 'test' },
      { offset, title: 'Probe', action: 'probe' },
      { offset, title: 'Profile', action: 'profile' },
    );
    lenses.push(atTop(result?.kind === 'broken-fixture' ? 'Open the broken fixture' : 'Open fixture', 'openFixture'));
  } else {
    lenses.push(lacksData ? atTop('+ Add a fixture to run this flow', 'newFixture') : atTop('▷ Dry run', 'run'));
    if (!lacksData && payloadRouteOf(flow)) lenses.push(atTop('+ Add a fixture', 'newFixture'));
    if (hasStoredProfile) lenses.push(atTop('Profile', 'profile'));
  }
  if (result) lenses.push(atTop('Clear', 'clear'));

  for (const task of flow.tasks) {
    const { id, node } = task;
    const atTask = (title: string, action: Lens['action']): Lens => ({ offset: node.start, title, action, task: id });
    if (id === '') continue;
    if (isTransform(task)) lenses.push(atTask('Run only this transform', 'runTransform'));
    if (isTransform(task) && !lacksData) lenses.push(atTask('Measure cost', 'measureCost'));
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

function tallyTitle(tally: Tally | undefined, fixtureCount: number): string {
  if (!tally) return `Test ${count(fixtureCount, 'fixture')}`;
  const { verdicts, total, isOutdated } = tally;
  if (isOutdated && verdicts.length === 0) return `Testing ${count(fixtureCount, 'fixture')}…`;
  const failing = verdicts.filter(({ status }) => status === 'failed').length;
  return (
    sumUp(verdicts, total) + (failing > 0 ? ` · ✗ ${count(failing, 'failing test')}` : '') + (isOutdated ? '…' : '')
  );
}

function mockTitle({ kind, id }: Need): string {
  if (kind === 'task') return `Write a mock for ${id}`;
  return `Give ${kind === 'kv' ? `kv('${id}')` : kind === 'input' ? `inputs.${id}` : `trigger.${id}`} a value`;
}
