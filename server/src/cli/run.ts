import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { payloadRouteOf, takesWholeFiles } from '../flow/payloadRoute';
import { isFailure } from '../flow/run/report';
import { TRANSFORM_ITEMS } from '../flow/typeNames';
import { readAs } from '../payloads/captures';
import { holdsRecords } from '../payloads/fixture';
import { nearest } from '../text/words';
import type { FixtureRef, FixtureSet } from '../workspace/fixtures';
import type { Settings } from '../workspace/settings';
import { refusalError } from './diagnosticText';
import { RecordsOutput } from './records';
import { describeRun } from './runText';
import { chooseFlow, readSource, workspaceFor } from './sources';
import { shownPath, shownProblem, tell, UsageError } from './terminal';
import { startWorkerAhead } from '../workspace/worker/runner';

export interface RunOptions {
  readonly format: 'text' | 'json';
  readonly task?: string;
  readonly flow?: string;
  readonly output?: string;
}

/** Gives the exit status. */
export async function run(
  flowPath: string,
  fixtureName: string | undefined,
  options: RunOptions,
  settings: Settings,
): Promise<number> {
  const workspace = workspaceFor(fixtureName === undefined ? [flowPath] : [flowPath, fixtureName], settings);
  startWorkerAhead();
  const source = readSource(flowPath, workspace);
  const flow = chooseFlow(source, options);
  if (options.task !== undefined && !flow.task(options.task)) {
    throw new UsageError(
      `The flow has no task ${options.task}.${suggestion(
        options.task,
        flow.tasks.map(({ id }) => id),
      )}`,
    );
  }
  const set = workspace.fixtures.of(source.path, flow);
  const alone = options.task === undefined ? undefined : flow.task(options.task);
  const isStreamed = alone ? alone.type === TRANSFORM_ITEMS : takesWholeFiles(flow);
  const fixture = chooseFixture(fixtureName, set, isStreamed, (file) => workspace.fixtures.inFile(source.path, file));
  const capture = workspace.fixtures.captureOf(source.path, fixture);
  const records = new RecordsOutput(flow, fixture, options);
  const only = options.task === undefined ? undefined : { task: options.task, payloadIsInput: true };
  let hasFault = false;
  workspace.onStopped = (_, { cause }) => (hasFault = cause === 'fault');
  const result = await workspace.run(source, {
    flow,
    fixture,
    only,
    ...records.job,
  });
  records.endProgress();

  if (result.kind === 'refused') throw refusalError(source, result.diagnostic);
  if (result.kind === 'broken-fixture') throw new UsageError(shownProblem(result.problem));
  const { report } = result;
  if (fixture && capture !== undefined && options.format === 'json') tell(`${fixture.name} is ${readAs(capture)}.`);
  const shown = fixture && capture !== undefined ? `${fixture.name}, ${readAs(capture)}` : fixture?.name;
  const isSaved = records.save(report);
  if (options.format === 'json') await records.printJson(report);
  else if (!(await records.printAlone(report)))
    process.stdout.write(`${describeRun(source, flow, shown, report, only !== undefined)}\n`);
  if (report.state === 'INCOMPLETE' && !fixture && payloadRouteOf(flow)) {
    tell(`The flow has no fixture. Name a payload after it, or save one in ${shownPath(set.folder)}/.`);
  }
  return hasFault ? 2 : Number(!isSaved || isFailure(report.state) || report.state === 'INCOMPLETE');
}

/** A path, or a name in the flow's folder of fixtures with or without its ending. `:3` picks a record or a request. */
function chooseFixture(
  name: string | undefined,
  { fixtures, problem }: FixtureSet,
  isStreamed: boolean,
  inFile: (file: FixtureRef) => FixtureRef[],
): FixtureRef | undefined {
  if (name === undefined) {
    if (problem) throw new UsageError(`${problem}.`);
    const [first] = fixtures;
    return first && holdsRecords(first.path) && (isStreamed || first.isStreamed)
      ? inRecords(first.path, nameOf(first), undefined, isStreamed)
      : first;
  }
  const [, file = name, ...digits] = /^(.*?):(\d+)(?::(\d+))?$/.exec(name) ?? [];
  const [number, inner] = digits.map((text) => (text === undefined ? undefined : Number(text)));
  const path = existsSync(file)
    ? resolve(file)
    : fixtures.find((fixture) => [nameOf(fixture), nameOf(fixture).replace(/(?:\.case)?\.\w+$/, '')].includes(file))
        ?.path;
  if (path === undefined)
    throw new UsageError(`There is no fixture ${name}.${suggestion(basename(file), fixtures.map(nameOf))}`);
  const listed = fixtures.find((fixture) => fixture.path === path);
  const shown = listed ? nameOf(listed) : basename(path);
  const numbered = (whole: FixtureRef, request: number): FixtureRef => ({
    ...whole,
    request,
    name: `${whole.name}:${request}`,
  });
  if (holdsRecords(path)) {
    const record = inRecords(path, shown, number, isStreamed);
    return inner === undefined ? record : numbered(record, inner);
  }
  if (inner !== undefined) throw new UsageError(`${file} has no records, so it takes one number.`);
  return number === undefined ? inFile({ path, name: shown })[0] : numbered({ path, name: shown }, number);
}

/** Without a number, a file of records is given whole to a task that takes one, and else its first record is. */
function inRecords(path: string, name: string, record: number | undefined, isStreamed: boolean): FixtureRef {
  return { path, record, isStreamed, name: isStreamed && record === undefined ? name : `${name}:${record ?? 1}` };
}

function nameOf(fixture: FixtureRef): string {
  return fixture.name.replace(/(?::\d+)+$/, '');
}

function suggestion(name: string, candidates: readonly string[]): string {
  const meant = nearest(name, candidates);
  return meant === undefined ? '' : ` Did you mean ${meant}?`;
}
