/** Answers the requests of the profile's view. It is loaded with the first. */
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Connection, Range } from 'vscode-languageserver/node';
import { refusalOf } from '../features/diagnostics';
import { DEFAULTS_FILE, tolerantly } from '../payloads/fixture';
import { parsePath } from '../payloads/profile/paths';
import type { Profile } from '../payloads/profile/profile';
import { PROFILE_FILE } from '../payloads/stored/format';
import { readStoredProfile } from '../payloads/stored/read';
import { choicesAfter, objectionToStoring } from '../payloads/stored/replace';
import { printStoredProfile } from '../payloads/stored/write';
import { count } from '../text/words';
import type { ReadProgress } from '../workspace/captures/deliveries';
import { placeOfField } from '../workspace/captures/fieldPlace';
import { confinedTo, isUnder } from '../workspace/files';
import { replay } from '../workspace/captures/replaying';
import type { Change, Session } from '../workspace/session';
import { writeWhole } from '../workspace/writing';
import { pathOf, refuse, uriOf } from './convert';
import { profileOf, sizeOf, subjectOf, type Subject } from './profileSubject';
import { MAX_UNASKED_REPLAY, profileViewOf, replayViewOf } from './profileView';
import { PROFILE_OUTDATED, PROFILE_PROGRESS } from './protocol/profiling';
import type { LocateParams, ProfileParams, ProfileView, ProgressParams } from './protocol/profiling';
import type { ReplayView, SaveParams, SaveResult, ViewParams } from './protocol/profiling';

interface OpenView {
  flowPath: string | undefined;
  places: readonly string[];
  /** It outlasts edits to the flow that leave it the same captures. */
  known?: { readonly captures: string; profile?: Profile };
}

/** Its methods throw `FileError` and `FixtureError`. */
export class ProfileRequests {
  private readonly views = new Map<string, OpenView>();

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {
    session.onDidChange((change) => this.notice(change));
  }

  async profile({ view, subject: given, isAfresh }: ProfileParams, signal: AbortSignal): Promise<ProfileView | null> {
    const { workspace, autoRun } = this.session;
    // A view that shows an error is told when its files change, too.
    const open = this.views.get(view) ?? { flowPath: undefined, places: [] };
    open.flowPath = given.flow && pathOf(given.flow.uri);
    open.places = [...open.places, ...(given.captures ?? []).flatMap((uri) => pathOf(uri) ?? [])];
    this.views.set(view, open);
    const subject = subjectOf(given, workspace);
    const mayBeStored = subject.flow && subject.captures.files.length === 0;
    open.places = [...subject.places, ...(mayBeStored ? [join(subject.flow.folder, PROFILE_FILE)] : [])];
    const { files, settings } = subject.captures;
    const captures = JSON.stringify([subject.stored, settings, files.map(({ path }) => path)]);
    const known = (open.known = !isAfresh && open.known?.captures === captures ? open.known : { captures });
    const onProgress = this.progressOf(view, 'Read');
    const profile = (known.profile ??= await profileOf(subject, workspace, { signal, onProgress }));
    if (!profile) return null;
    const canReplay = subject.flow && subject.stored === undefined && profile.deliveries > 0;
    const isQuick = autoRun && sizeOf(subject.captures) <= MAX_UNASKED_REPLAY;
    return profileViewOf(given, subject, profile, canReplay ? (isQuick ? 'unasked' : 'asked') : undefined);
  }

  async replay({ view, subject: given }: ProfileParams, signal: AbortSignal): Promise<ReplayView | null> {
    const { workspace } = this.session;
    const subject = subjectOf(given, workspace);
    const source = subject.flow ?? refuse('A replay needs a flow.');
    const refusal = refusalOf(source.flow);
    if (refusal) refuse(`Kestra would refuse to load this flow. ${refusal.message}`);
    const onProgress = this.progressOf(view, 'Replayed');
    const result = await replay(workspace, source, source.flow, subject.captures, { signal, onProgress });
    if (result.kind === 'impossible') refuse(result.reason);
    return result.kind === 'replayed' ? replayViewOf(subject, source, result.replay) : null;
  }

  async save(
    { subject: given, destination, isConfirmed }: SaveParams,
    signal: AbortSignal,
  ): Promise<SaveResult | null> {
    const { workspace } = this.session;
    const subject = subjectOf(given, workspace);
    if (subject.stored !== undefined) refuse('There are no payloads to profile, only the stored profile.');
    const path =
      destination === undefined ? this.storeOf(subject) : (pathOf(destination) ?? refuse('Choose a file on disk.'));
    const profile = await profileOf(subject, workspace, { signal });
    if (!profile) return null;
    if (profile.deliveries === 0) refuse('No payload could be read, so nothing is saved.');
    const [name, payloads] = [join(basename(dirname(path)), basename(path)), count(profile.deliveries, 'payload')];
    const old = workspace.files.exists(path) ? workspace.files.read(path) : '';
    const objection = objectionToStoring(profile, name, old);
    if (objection !== undefined) refuse(objection);
    if (old.trim() !== '' && !isConfirmed) {
      const before = tolerantly(() => readStoredProfile(path, old))?.deliveries;
      const origin = before === undefined ? '' : `, which was made from ${count(before, 'payload')},`;
      return { question: `Replace ${name}${origin} with a profile of ${payloads}?` };
    }
    writeWhole(path, printStoredProfile(profile, choicesAfter(old)));
    this.session.changedOnDisk(path);
    return { uri: uriOf(path), message: `Saved the profile of ${payloads} to ${name}.` };
  }

  locate({ uri, line, field, kind }: LocateParams): Range {
    const [path, steps] = [pathOf(uri), parsePath(field)];
    const found = path && steps && placeOfField(this.session.workspace.files, { path, line: line + 1 }, steps, kind);
    const start = { line, character: 0 };
    return found ? { start: found.start, end: found.end } : { start, end: start };
  }

  close({ view }: ViewParams): void {
    this.views.delete(view);
  }

  private storeOf({ flow }: Subject): string {
    if (!flow) refuse('Choose a file for the profile.');
    const path = join(flow.folder, PROFILE_FILE);
    return confinedTo(this.session.workspace.rootsOf(flow.path))(path)
      ? path
      : refuse(`${path} leads outside the workspace.`);
  }

  private progressOf(view: string, verb: string): (progress: ReadProgress) => void {
    return ({ bytes, totalBytes, records }) => {
      const [text, share] = [`${verb} ${count(records, 'record')}`, Math.min(1, bytes / totalBytes)];
      void this.connection.sendNotification(PROFILE_PROGRESS, { view, text, share } satisfies ProgressParams);
    };
  }

  private notice({ path, isSame }: Change): void {
    if (isSame) return;
    for (const [view, open] of this.views) {
      const isOfFlow = path === undefined || path === open.flowPath;
      if (!isOfFlow && !open.places.some((place) => touches(path, place))) continue;
      if (!isOfFlow) open.known = undefined;
      void this.connection.sendNotification(PROFILE_OUTDATED, { view } satisfies ViewParams);
    }
  }
}

/** Snapshots, a stored profile and the drafts of files are no payloads, although they lie among them. */
function touches(changed: string, place: string): boolean {
  if (!isUnder(place, changed)) return isUnder(changed, place);
  return relative(place, changed)
    .split(sep)
    .every((name) => name === DEFAULTS_FILE || !/^[_.]/.test(name));
}
