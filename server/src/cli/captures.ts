/** What the commands that read `<flow or captures…>` share. */
import type { Flow } from '../flow/flow';
import { FixtureError } from '../payloads/fixture';
import type { Location, Profile } from '../payloads/profile/profile';
import { count, number } from '../text/words';
import { STDIN } from '../workspace/captures/byteLines';
import { capturesAt, capturesOfFlow, type Captures } from '../workspace/captures/captureFiles';
import type { ReadProgress } from '../workspace/captures/deliveries';
import { profileCaptures, type ProfileOptions } from '../workspace/captures/profiling';
import { isYamlFile } from '../workspace/files';
import { DEFAULT_SETTINGS } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { eventSettingsOf, type EventOptions } from './eventOptions';
import type { FileSource } from './sources';
import { CLEAR_LINE, inert, shownPath, shownProblem, UsageError } from './terminal';

/** In milliseconds: how long work goes on before progress is shown, and between two lines of it in a log. */
const [QUIET, TERMINAL_STEP, LOG_STEP] = [500, 100, 2000];

export interface CaptureOptions extends EventOptions {
  /** Which flow, if the file has several. */
  readonly flow?: string;
}

export interface Input {
  readonly captures: Captures;
  /** If one of the paths is a flow. `folder` is that of its fixtures. */
  readonly flow?: { workspace: Workspace; source: FileSource; flow: Flow; folder: string };
}

/** A flow stands for its fixtures. With captures beside it, those are read, by its `_defaults.json`. */
export async function inputOf(
  paths: readonly string[],
  options: CaptureOptions = {},
  settings = DEFAULT_SETTINGS,
): Promise<Input> {
  const [flowPath, second] = paths.filter(isYamlFile);
  if (second !== undefined) throw new UsageError('Give one flow, or captures.');
  try {
    const others = paths.filter((path) => path !== flowPath);
    if (flowPath === undefined) return { captures: capturesAt(others) };
    const { chooseFlow, readSource, workspaceFor } = await import('./sources');
    const workspace = workspaceFor([flowPath], settings);
    const source = readSource(flowPath, workspace);
    const flow = chooseFlow(source, options);
    const own = capturesOfFlow(workspace, source.path, flow);
    const given = others.length > 0 ? capturesAt(others) : own;
    const captures = { ...given, settings: { ...own.settings, ...given.settings } };
    return { captures, flow: { workspace, source, flow, folder: own.folder } };
  } catch (error) {
    if (!(error instanceof FixtureError)) throw error;
    throw new UsageError(shownProblem(error.problem));
  }
}

/**
 * Shows progress and bad records on stderr, and refuses an input without a delivery. The options outrank `settings`,
 * such as those of a stored profile, which outrank the captures' own.
 */
export function profileOf(
  { captures, flow }: Input,
  options: EventOptions,
  { settings, ...watchers }: Omit<ProfileOptions, 'onProgress'> = {},
): Profile {
  if (flow && captures.files.length === 0)
    throw new UsageError(`The flow has no fixture. Save payloads in ${shownPath(flow.folder)}/, or name captures.`);
  const profile = withProgress((onProgress) =>
    profileCaptures(captures, { settings: { ...settings, ...eventSettingsOf(options) }, onProgress, ...watchers }),
  );
  const { bad, examples } = profile;
  for (const record of examples.bad)
    process.stderr.write(`skipped ${shownLocation(record)}: ${inert(record.cause)}.\n`);
  if (bad > examples.bad.length)
    process.stderr.write(`skipped ${count(bad - examples.bad.length, 'more bad record')}.\n`);
  if (profile.deliveries === 0)
    throw new UsageError(bad > 0 ? 'No record could be read.' : 'There is no payload to profile.');
  return profile;
}

/** Gives `work` what to tell its progress to. */
export function withProgress<Result>(work: (onProgress: (progress: ReadProgress) => void) => Result): Result {
  const { onProgress, wipe } = progressLine('Read');
  try {
    return work(onProgress);
  } finally {
    wipe();
  }
}

/** On a terminal, progress is one line, which is to be wiped at the end. */
export function progressLine(verb: string): { onProgress: (progress: ReadProgress) => void; wipe: () => void } {
  const { isTTY } = process.stderr;
  let next = performance.now() + QUIET;
  let isShown = false;
  return {
    onProgress: ({ bytes, totalBytes, records }) => {
      if (performance.now() < next) return;
      next = performance.now() + (isTTY ? TERMINAL_STEP : LOG_STEP);
      const share = bytes <= totalBytes ? ` (${Math.floor((bytes / totalBytes) * 100)}%)` : '';
      const line = `${verb} ${number(Math.round(bytes / 1e6))} MB${share}, ${count(records, 'record')}`;
      process.stderr.write(isTTY ? `\r${line}\x1b[K` : `${line}\n`);
      isShown = true;
    },
    wipe: () => void (isShown && isTTY && process.stderr.write(CLEAR_LINE)),
  };
}

/** `path:line`, safe for a terminal. */
export function shownLocation({ path, line }: Location): string {
  return inert(`${shownCapture(path)}:${line}`);
}

export function shownCapture(path: string): string {
  return path === STDIN ? 'stdin' : shownPath(path);
}
