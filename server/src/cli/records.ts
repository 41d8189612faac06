/** Gets the records of a run to a file or to standard output, without holding them in memory. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, fsyncSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { printJson } from '../data/print';
import { reportValue } from '../features/reportValue';
import type { Flow } from '../flow/flow';
import type { RunReport, StepReport } from '../flow/run/report';
import { TRANSFORM_ITEMS } from '../flow/typeNames';
import { holdsRecords, isIonFile } from '../payloads/fixture';
import { count } from '../text/words';
import { contentOnDisk, FileError, isFolder, realPath } from '../workspace/files';
import type { FixtureRef } from '../workspace/fixtures';
import type { Preview } from '../workspace/running/runRecorder';
import { Scratch } from '../workspace/running/scratch';
import type { RunJob } from '../workspace/workspace';
import type { RunOptions } from './run';
import { CLEAR_LINE, inert, shownPath, tell, UsageError } from './terminal';

/** The file that `--output` names is filled under another name, and takes its own only when it is complete. */
interface Target {
  readonly task: string;
  readonly path: string;
  readonly draft: Scratch;
}

export class RecordsOutput {
  readonly job: Pick<RunJob, 'wanted' | 'scratch' | 'onPreview'>;
  private readonly target: Target | undefined;
  private hasProgress = false;

  constructor(
    flow: Flow,
    fixture: FixtureRef | undefined,
    private readonly options: RunOptions,
  ) {
    const { output, format, task } = options;
    const target = (this.target = output === undefined ? undefined : targetOf(output, flow, fixture, task));
    this.job = {
      scratch: new Scratch(),
      wanted: {
        all: format === 'json' || task !== undefined,
        output: target && {
          task: target.task,
          path: target.draft.path,
          format: isIonFile(output ?? '') ? 'ion' : 'json',
        },
      },
      onPreview: process.stderr.isTTY ? (preview) => this.showProgress(preview) : undefined,
    };
  }

  endProgress(): void {
    if (this.hasProgress) process.stderr.write(CLEAR_LINE);
  }

  /** Puts the file in its place. False if there was one to write, and the task gave none. */
  save({ steps }: RunReport): boolean {
    const { target } = this;
    if (!target) return true;
    const own = steps.filter(
      ({ id, subflow, state }) => id === target.task && subflow === undefined && state !== 'SKIPPED',
    );
    const shown = shownPath(target.path);
    if (own.length === 0 || !own.every(({ records }) => records?.file?.path === target.draft.path)) {
      tell(`${shown} is not written, because ${target.task} did not finish.`);
      return false;
    }
    try {
      const descriptor = openSync(target.draft.path, 'r+');
      fsyncSync(descriptor);
      closeSync(descriptor);
      renameSync(target.draft.path, target.path);
    } catch (error) {
      throw FileError.from(target.path, error);
    }
    const total = own.reduce((sum, { records }) => sum + (records?.count ?? 0), 0);
    tell(`Wrote ${own.some(({ omitted }) => omitted) ? 'the records' : count(total, 'record')} to ${shown}.`);
    return true;
  }

  /** The public JSON form, with all records of each step, apart from those that went to `--output`. */
  async printJson(report: RunReport): Promise<void> {
    const mark = randomUUID();
    const paths: string[] = [];
    const marked = (step: StepReport): StepReport => {
      const path = this.spoolOf(step);
      if (path === undefined || !step.records) return { ...step, records: undefined };
      if (step.records.count === 0) return step;
      paths.push(path);
      return { ...step, records: { ...step.records, first: [JSON.stringify(mark)] } };
    };
    const parts = printJson(reportValue({ ...report, steps: report.steps.map(marked) }), { pretty: true }).split(
      `"${mark}"`,
    );
    for (const [index, part] of parts.entries()) {
      await print(part);
      const path = paths[index];
      if (path === undefined) break;
      const separator = `,${part.slice(part.lastIndexOf('\n'))}`;
      // A line break ends each record, and the last one has no other after it.
      let held = '';
      for (const chunk of contentOnDisk(path).chunks()) {
        const text = held + chunk;
        held = text.endsWith('\n') ? '\n' : '';
        await print(text.slice(0, text.length - held.length).replaceAll('\n', separator));
      }
    }
    await print('\n');
  }

  /** The result of a TransformItems that ran alone, as JSON Lines. False if there is none. */
  async printAlone({ steps: [step] }: RunReport): Promise<boolean> {
    if (this.options.task === undefined || !step?.records?.file) return false;
    for (const caveat of step.caveats) tell(`⚠ ${caveat}`);
    const path = this.spoolOf(step);
    for (const chunk of path === undefined ? [] : contentOnDisk(path).chunks()) await print(chunk);
    return true;
  }

  private spoolOf({ records }: StepReport): string | undefined {
    return records?.file?.path === this.target?.draft.path ? undefined : records?.file?.path;
  }

  private showProgress({ step, progress }: Preview): void {
    this.hasProgress = true;
    const line = inert(`${Math.floor(progress * 100)}% ${step.id}: ${step.summary}`);
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }
}

function targetOf(output: string, flow: Flow, fixture: FixtureRef | undefined, alone: string | undefined): Target {
  const task = flow.tasks.findLast(
    (one) => one.type === TRANSFORM_ITEMS && (alone === undefined ? !one.isOn('disabled') : one.id === alone),
  );
  if (!task)
    throw new UsageError(
      `--output takes the records of a TransformItems task, and ${alone === undefined ? 'the flow has none' : `${alone} is none`}.`,
    );
  if (!holdsRecords(output)) throw new UsageError('The name after --output must end in .jsonl, .ndjson or .ion.');
  const path = realPath(resolve(output));
  if (fixture && realPath(fixture.path) === path)
    throw new UsageError('--output names the fixture, which would be lost.');
  if (isFolder(path)) throw new FileError(path, 'it is a folder');
  if (!isFolder(dirname(path))) throw new FileError(dirname(path), 'there is no such folder');
  const draft = new Scratch(join(dirname(path), `.${basename(path)}.${process.pid}.tmp`));
  try {
    writeFileSync(draft.path, '', { flag: 'wx', mode: statSync(path, { throwIfNoEntry: false })?.mode });
  } catch (error) {
    throw FileError.from(path, error);
  }
  return { task: task.id, path, draft };
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(inert(text))) await once(process.stdout, 'drain');
}
