import { recordOf } from '../features/profile/record';
import { reportOf } from '../features/profile/report';
import type { Profile } from '../payloads/profile/profile';
import { holdsRecords } from '../payloads/fixture';
import { inputOf, profileOf, shownCapture, type CaptureOptions, type Input } from './captures';
import { describeProfile } from './profileText';
import type { SaveOptions } from './storedProfile';
import { inert } from './terminal';

export interface ProfileCommandOptions extends CaptureOptions, SaveOptions {
  readonly format: 'text' | 'json';
}

/** Gives the exit status. */
export async function printProfile(paths: readonly string[], options: ProfileCommandOptions): Promise<number> {
  const input = await inputOf(paths, options);
  const profile = (options.save === undefined && (await storedIn(input))) || profileOf(input, options);
  if (options.save !== undefined) (await import('./storedProfile')).saveProfile(profile, options.save, options);
  const text =
    options.format === 'json'
      ? inert(JSON.stringify(recordOf(profile, shownCapture), undefined, 2))
      : describeProfile(reportOf(profile));
  process.stdout.write(`${text}\n`);
  return 0;
}

async function storedIn(input: Input): Promise<Profile | undefined> {
  if (input.captures.files.some(({ path }) => holdsRecords(path))) return undefined;
  const { loadProfile, storedProfileIn } = await import('./storedProfile');
  const path = storedProfileIn(input);
  if (path === undefined) return undefined;
  process.stderr.write(inert(`This is the profile that is stored in ${shownCapture(path)}.\n`));
  return loadProfile(path);
}
