import { recordOf } from '../features/profile/record';
import { reportOf } from '../features/profile/report';
import type { Profile } from '../payloads/profile/profile';
import { holdsRecords } from '../payloads/fixture';
import { isYamlFile } from '../workspace/files';
import { inputOf, profileOf, shownCapture, type CaptureOptions, type Input } from './captures';
import type { SharedOptions } from './options';
import { describeProfile } from './profileText';
import type { SaveOptions } from './storedProfile';
import { inert, tell } from './terminal';

export interface ProfileCommandOptions extends CaptureOptions, SaveOptions, SharedOptions {
  readonly replay?: boolean;
  readonly format: 'text' | 'json';
}

/** Gives the exit status. */
export async function printProfile(paths: readonly string[], options: ProfileCommandOptions): Promise<number> {
  const isReplay = options.replay === true || isYamlFile(options.flow ?? '');
  const replayed = isReplay ? await (await import('./replay')).profileAndReplay(paths, options) : undefined;
  const profile = replayed?.profile ?? (await profileAt(paths, options));
  if (options.save !== undefined) (await import('./storedProfile')).saveProfile(profile, options.save, options);
  const text =
    options.format === 'json'
      ? inert(JSON.stringify({ ...recordOf(profile, shownCapture), replay: replayed?.record }, undefined, 2))
      : describeProfile(reportOf(profile)) + (replayed ? `\n\n${replayed.text}` : '');
  process.stdout.write(`${text}\n`);
  return 0;
}

async function profileAt(paths: readonly string[], options: ProfileCommandOptions): Promise<Profile> {
  const input = await inputOf(paths, options);
  return (options.save === undefined && (await storedIn(input))) || profileOf(input, options);
}

async function storedIn(input: Input): Promise<Profile | undefined> {
  if (input.captures.files.some(({ path }) => holdsRecords(path))) return undefined;
  const { loadProfile, storedProfileIn } = await import('./storedProfile');
  const path = storedProfileIn(input);
  if (path === undefined) return undefined;
  tell(`This is the profile that is stored in ${shownCapture(path)}.`);
  return loadProfile(path);
}
