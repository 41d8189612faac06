import type { Connection } from 'vscode-languageserver/node';
import { printJson } from '../data/print';
import { JsonError, readJson } from '../data/readJson';
import { costText } from '../features/costReport';
import { renderedText, versionsOf } from '../features/costVersions';
import type { Transform } from '../flow/flow';
import type { StepReport } from '../flow/run/report';
import type { Snapshot } from '../workspace/openFlow';
import type { Workspace } from '../workspace/workspace';
import { editBetween, refuse } from './convert';
import type { CostReport } from './protocol';
import { signalOf } from './waiting';

export interface Measured {
  readonly snapshot: Snapshot;
  readonly transform: Transform;
  /** From a run of that snapshot. */
  readonly step: StepReport;
  readonly fixture: string | undefined;
}

/** Gives nothing if the user cancels it. */
export async function measureCost(
  { snapshot, transform, step, fixture }: Measured,
  workspace: Workspace,
  connection: Connection,
): Promise<CostReport | null> {
  const { file } = snapshot;
  const input = jsonOf(step);
  const versions = versionsOf(file, transform, workspace.checking(snapshot));
  const expressions = versions.map(
    (one) =>
      renderedText(one.transform, transform, step.observations) ??
      refuse('The cost cannot be measured: Pebble builds this expression with `{% %}`, or puts a long text into it.'),
  );

  const progress = await connection.window.createWorkDoneProgress();
  const signal = signalOf(progress.token);
  progress.begin('Measuring cost', 0, undefined, true);
  const outcome = await workspace.runner.job(
    'cost',
    { expressions, input },
    {
      timeLimit: workspace.settings.timeLimit,
      signal,
      onProgress: (done) => progress.report(Math.floor(done * 100)),
    },
  );
  progress.done();
  if (signal.aborted) return null;
  if (outcome.kind === 'stopped') refuse(`The cost could not be measured. ${outcome.message}`);
  if (outcome.result.lists.length === 0)
    refuse(
      'The input of this transform has no list with an item in it, so there is nothing to grow. Pick another fixture.',
    );

  const { id: task } = transform.task;
  const heading = `Cost of ${task}${fixture === undefined ? '' : ` on ${fixture}`}`;
  const { text, lines } = costText(
    heading,
    versions.map(({ title }) => title),
    outcome.result,
  );
  const fixes = versions.map((one, index) => ({
    line: lines[index] ?? 0,
    edit: editBetween(file.lines, one.file.text),
  }));
  return { task, text, flowText: file.text, fixes: fixes.slice(1) };
}

function jsonOf({ input, error, summary }: StepReport): string {
  try {
    if (input) return printJson(readJson(input, { ignoreRest: true }));
  } catch (thrown) {
    if (!(thrown instanceof JsonError)) throw thrown;
  }
  return refuse(`This transform gets no JSON to grow: ${error === undefined ? 'its input is empty.' : summary}`);
}
