/** What a profile in the editor is of: a flow's fixtures, its stored profile, or captures. */
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FlowFile, TOO_LARGE, type Flow } from '../flow/flow';
import type { Profile } from '../payloads/profile/profile';
import { PROFILE_FILE } from '../payloads/stored/format';
import { readStoredProfile } from '../payloads/stored/read';
import { listed } from '../text/words';
import { capturesAt, capturesOfFlow, type Captures } from '../workspace/captures/captureFiles';
import type { ReadProgress } from '../workspace/captures/deliveries';
import { isFolder } from '../workspace/files';
import { UNSAVED_FLOW } from '../workspace/fixtures';
import type { JobOptions } from '../workspace/worker/runner';
import { isStoredProfile } from '../workspace/captures/storedProfiles';
import type { Workspace } from '../workspace/workspace';
import { pathOf, refuse } from './convert';
import type { ProfileSubject } from './protocol/profiling';

export interface SubjectFlow {
  readonly path: string;
  readonly file: FlowFile;
  readonly flow: Flow;
  /** That of its fixtures. */
  readonly folder: string;
}

export interface Subject {
  readonly title: string;
  readonly flow?: SubjectFlow;
  readonly captures: Captures;
  /** The stored profile that stands in for captures. */
  readonly stored?: string;
  /** The files and folders in which a change can change the profile. */
  readonly places: readonly string[];
  /** Files are named from here. */
  readonly home: string;
}

/** The flow need not be open. Throws `FileError` and `FixtureError`. */
export function subjectOf({ flow: wanted, captures: uris = [] }: ProfileSubject, workspace: Workspace): Subject {
  const paths = uris.map((uri) => pathOf(uri) ?? refuse('Save the capture to a file first.'));
  const source = wanted && flowAt(wanted, workspace);
  const own = source && capturesOfFlow(workspace, source.path, source.flow);
  const flow = source && own && { ...source, folder: own.folder };
  const [first] = paths;
  if (first === undefined) {
    if (!flow) refuse('Open a Kestra flow first.');
    const { folder } = flow;
    const stored = own.files.length > 0 ? undefined : workspace.fixtures.shared(flow.path, flow, PROFILE_FILE)?.path;
    return { title: flow.flow.id, flow, captures: own, stored, places: [folder], home: folder };
  }
  const stored = paths.length === 1 && isStoredProfile(first) ? first : undefined;
  const given = capturesAt(stored === undefined ? paths : []);
  const named = new Set(given.files.map(({ path }) => path));
  const unsaved = new Map([...workspace.files.edited].filter(([path]) => named.has(path)));
  const defaults = new Set(given.files.flatMap((file) => file.defaults?.path ?? []));
  return {
    title: listed(paths.map((path) => basename(path))),
    flow,
    captures: { ...given, unsaved, settings: { ...own?.settings, ...given.settings } },
    stored,
    places: [...paths, ...defaults, ...(flow ? [flow.folder] : [])],
    home: paths.length === 1 && isFolder(first) ? first : dirname(first),
  };
}

/** Nothing if it is cancelled. */
export async function profileOf(
  { flow, captures, stored }: Subject,
  workspace: Workspace,
  options: Omit<JobOptions<ReadProgress>, 'timeLimit'>,
): Promise<Profile | undefined> {
  if (stored !== undefined) return readStoredProfile(stored, workspace.files.read(stored));
  if (flow && captures.files.length === 0)
    refuse(`The flow has no fixture and no ${join(basename(flow.folder), PROFILE_FILE)}. Add a payload to profile.`);
  const { timeLimit } = workspace.settingsOf(flow?.path);
  const outcome = await workspace.testRunner.job('profile', { captures }, { timeLimit, ...options });
  if (outcome.kind === 'stopped')
    return outcome.cause === 'abort' ? undefined : refuse(`The profile could not be made. ${outcome.message}`);
  const { result } = outcome;
  if (result.kind === 'unreadable') refuse(`${basename(result.path)}: ${result.reason}.`);
  return result.kind === 'profiled' ? result.profile : undefined;
}

/** In bytes. */
export function sizeOf({ files }: Captures): number {
  return files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}

function flowAt(
  { uri, index, line = 0 }: NonNullable<ProfileSubject['flow']>,
  workspace: Workspace,
): Omit<SubjectFlow, 'folder'> {
  const path = pathOf(uri) ?? refuse(UNSAVED_FLOW);
  const file = new FlowFile(workspace.files.read(path), workspace.settingsOf(path).kestraVersion);
  if (file.isTooLarge) refuse(`${basename(path)}: ${TOO_LARGE}.`);
  const flow = index === undefined ? file.flowAt(file.lines.line(line).end) : file.flows[index];
  if (!flow)
    refuse(`${basename(path)} is not a Kestra flow: it needs \`id\`, \`namespace\`, and \`tasks\` or \`triggers\`.`);
  return { path, file, flow };
}
