/** Loads and saves stored profiles. */
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FixtureError } from '../payloads/fixture';
import { fieldsOf, printPath } from '../payloads/profile/paths';
import type { Profile } from '../payloads/profile/profile';
import { PROFILE_FILE } from '../payloads/stored/format';
import { readStoredProfile } from '../payloads/stored/read';
import type { Choices } from '../payloads/stored/redact';
import { choicesAfter, objectionToStoring } from '../payloads/stored/replace';
import { printStoredProfile } from '../payloads/stored/write';
import { code, count } from '../text/words';
import { isFolder, readText } from '../workspace/files';
import { isStoredProfile } from '../workspace/captures/storedProfiles';
import { writeWhole } from '../workspace/writing';
import type { Input } from './captures';
import { shownPath, shownProblem, tell, UsageError } from './terminal';

export interface SaveOptions extends Choices {
  readonly save?: string;
}

export function loadProfile(given: string): Profile {
  const path = fileAt(given);
  try {
    return readStoredProfile(path, readText(path));
  } catch (error) {
    if (!(error instanceof FixtureError)) throw error;
    throw new UsageError(shownProblem(error.problem));
  }
}

/** The file that was named, if it is one, or that of a flow without fixtures. */
export function storedProfileIn({ captures: { files }, flow }: Input): string | undefined {
  const path = files[0]?.path ?? (flow && join(flow.folder, PROFILE_FILE));
  return path !== undefined && files.length < 2 && isStoredProfile(path) ? path : undefined;
}

/** It replaces nothing but a profile that this release can write, so a slip in the command costs no capture. */
export function saveProfile(profile: Profile, given: string, choices: Choices): void {
  const path = fileAt(given);
  const found = existsSync(path);
  if (found && !statSync(path).isFile())
    throw new UsageError(`${shownPath(path)} is not a regular file, so it is not replaced.`);
  const old = found ? readText(path) : '';
  const objection = objectionToStoring(profile, shownPath(path), old);
  if (objection !== undefined) throw new UsageError(objection);
  const paths = new Set(
    [...profile.events.values()].flatMap(({ payload }) => [...fieldsOf(payload)].map((one) => printPath(one.path))),
  );
  const unknown = [...(choices.keepValues ?? []), ...(choices.omitValues ?? [])].find((one) => !paths.has(one));
  if (unknown !== undefined) throw new UsageError(`No payload has ${code(unknown)}, so nothing is saved.`);
  writeWhole(path, printStoredProfile(profile, choicesAfter(old, choices)));
  tell(`Saved the profile of ${count(profile.deliveries, 'payload')} to ${shownPath(path)}.`);
}

/** A folder stands for its `_profile.json`. */
function fileAt(given: string): string {
  return resolve(isFolder(given) || /[/\\]$/.test(given) ? join(given, PROFILE_FILE) : given);
}
