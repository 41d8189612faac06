import { join } from 'node:path';
import { JsonError, readJson } from '../data/readJson';
import { reportOf, stepOf, type FlowRun } from '../features/flowRun';
import { formatTransform, transformAt } from '../features/formatting';
import { skeletonOf, withMock } from '../features/newFixture';
import { statusOf } from '../features/runThrough';
import { indented, stepPart } from '../features/stepParts';
import { isTransform } from '../flow/flow';
import type { Task } from '../flow/task';
import { TRANSFORM_VALUE } from '../flow/typeNames';
import { DEFAULTS_FILE, isScenarioFile } from '../payloads/fixture';
import { Lines } from '../text/lines';
import type { OpenFlow } from '../workspace/openFlow';
import { applyEdit, workspaceEdit } from './abilities';
import { refuse, toTextEdit, uriOf } from './convert';
import { writableFixtures, write, type Invocation } from './invocation';
import { measureCost } from './measureCost';
import type { CommandName, CommandResults, StepText, Target } from './protocol';

export const COMMANDS: {
  readonly [Name in CommandName]: (call: Invocation) => CommandResults[Name] | Promise<CommandResults[Name]>;
} = {
  run: async ({ document, session }) => {
    session.workspace.fixtures.forget();
    await rerun(document, true);
    return null;
  },

  clear: async ({ document }) => {
    await rerun(document, false);
    return null;
  },

  format: async ({ target: { uri }, document, flow, offset, connection }) => {
    const [only, another] = flow.transforms;
    const transform = transformAt(flow, offset) ?? (another ? undefined : only);
    const edits = formatTransform(transform ?? refuse('Put the cursor in a JSONata task first.'));
    if (typeof edits === 'string') refuse(edits);
    const { file, version } = document.snapshot;
    const change = { uri, version, edits: edits.map((edit) => toTextEdit(file.lines, edit)) };
    if (edits.length > 0) await applyEdit(connection, workspaceEdit(connection, [change]));
    return null;
  },

  pickFixture: async ({ target, document, flow, session }) => {
    session.workspace.fixtures.forget();
    const fixtures = document.fixturesOf(flow)?.fixtures ?? [];
    if (target.fixture !== undefined) {
      const picked =
        fixtures.find(({ name }) => name === target.fixture) ?? refuse('This flow has no fixture of that name.');
      session.visit(picked.path, picked.line);
      await rerun(document, true);
    }
    return { fixtures: fixtures.map(({ name }) => name), current: document.currentFixture(flow)?.name };
  },

  openFixture: ({ document, flow }) => {
    const result = document.snapshot.runs.find((run) => run.flow === flow)?.result;
    const { path, line = 0 } =
      result?.kind === 'broken-fixture'
        ? result.problem
        : (document.currentFixture(flow) ?? refuse('This flow has no fixture yet.'));
    return { uri: uriOf(path), line };
  },

  newFixture: async (call) => {
    const { target, session, flow } = call;
    try {
      if (target.payload !== undefined) readJson(target.payload);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      refuse(
        `The clipboard does not hold a JSON payload. On line ${new Lines(target.payload ?? '').positionAt(error.span.start).line + 1}, ${error.message}.`,
      );
    }
    const { folder } = writableFixtures(call);
    const stem = target.payload === undefined ? 'skeleton' : 'payload';
    let path = join(folder, `${stem}.json`);
    for (let number = 2; session.workspace.files.exists(path); number++) path = join(folder, `${stem}-${number}.json`);
    const payload = target.payload?.trim();
    const text = payload === undefined ? skeletonOf(flow) : `${payload.includes('\n') ? payload : indented(payload)}\n`;
    const location = await write(call, path, () => text);
    session.visit(path);
    return location;
  },

  writeMock: async (call) => {
    const { document, flow } = call;
    const need = reportOf(await settledRun(call))?.need ?? refuse('The run lacks nothing that a mock could give.');
    const own = document.currentFixture(flow)?.path;
    // A scenario's own mock replaces the default one, so that is where it has to go.
    const path = own !== undefined && isScenarioFile(own) ? own : join(writableFixtures(call).folder, DEFAULTS_FILE);
    return write(call, path, (text) => withMock(text, need, flow));
  },

  runTransform: (call) => {
    return stepText(call, taskIdOf(call, call.flow.tasks.filter(isTransform), 'JSONata'), 'output');
  },

  measureCost: async (call) => {
    const { document, session, connection } = call;
    const task = taskIdOf(call, call.flow.tasks.filter(isTransform), 'JSONata');
    const run = await runReaching(call, task);
    const { snapshot } = document;
    if (!snapshot.file.flows.includes(run.flow)) refuse('The flow has changed.');
    const transform =
      run.flow.transforms.find((one) => one.task.id === task) ?? refuse('This task has no JSONata expression.');
    const step = stepOf(run, task) ?? refuse(`The cost cannot be measured. ${whyNoStep(call, run)}`);
    return measureCost({ snapshot, transform, step, fixture: run.fixture }, session.workspace, connection);
  },

  openStep: (call) => stepText(call, call.target.task ?? '', call.target.part ?? 'output'),
};

async function rerun(document: OpenFlow, wantsRuns: boolean): Promise<void> {
  document.wantsRuns = wantsRuns;
  document.invalidate();
  await document.settledSnapshot();
}

/** The run that is shown, or one made for the purpose if none is. */
async function settledRun({ document, flow }: Invocation): Promise<FlowRun> {
  const index = Math.max(0, document.snapshot.file.flows.indexOf(flow));
  const run = (await document.settledSnapshot()).runs[index] ?? refuse('The flow has changed.');
  return run.result ? run : { ...run, result: await document.runApart(run.flow) };
}

/** The task that the command names, or else the one of these at the cursor. */
function taskIdOf({ target, offset }: Invocation, among: readonly Task[], kind: string): string {
  const nearest = among.findLast(({ node }) => node.start <= offset) ?? among[0];
  return target.task ?? nearest?.id ?? refuse(`This flow has no ${kind} task.`);
}

/** If the run did not reach a transform, it runs alone on what its `from` gives. */
async function runReaching(call: Invocation, task: string): Promise<FlowRun> {
  const run = await settledRun(call);
  const step = stepOf(run, task);
  if (step?.input || step?.error || run.flow.task(task)?.type !== TRANSFORM_VALUE) return run;
  return { ...run, result: await call.document.runApart(run.flow, { task, payloadIsInput: false }) };
}

function whyNoStep({ document }: Invocation, run: FlowRun): string | undefined {
  return reportOf(run) ? 'This step did not run.' : statusOf(document.snapshot.file, run)?.text;
}

async function stepText(call: Invocation, task: string, part: NonNullable<Target['part']>): Promise<StepText> {
  const { document } = call;
  const run = await runReaching(call, task);
  const step = stepOf(run, task);
  const error = step ? (step.error ?? step.summary) : whyNoStep(call, run);
  const text = (step && stepPart(step, part)) ?? JSON.stringify({ error }, undefined, 2);
  return { flow: Math.max(0, document.snapshot.file.flows.indexOf(run.flow)), task, text: `${text}\n` };
}
