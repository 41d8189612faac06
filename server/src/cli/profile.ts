import { recordOf } from '../features/profile/record';
import { reportOf } from '../features/profile/report';
import { inputOf, profileOf, shownCapture, type CaptureOptions } from './captures';
import { describeProfile } from './profileText';
import type { SaveOptions } from './storedProfile';
import { inert } from './terminal';

export interface ProfileCommandOptions extends CaptureOptions, SaveOptions {
  readonly format: 'text' | 'json';
}

/** Gives the exit status. */
export async function printProfile(paths: readonly string[], options: ProfileCommandOptions): Promise<number> {
  const profile = profileOf(await inputOf(paths, options), options);
  if (options.save !== undefined) (await import('./storedProfile')).saveProfile(profile, options.save, options);
  const text =
    options.format === 'json'
      ? inert(JSON.stringify(recordOf(profile, shownCapture), undefined, 2))
      : describeProfile(reportOf(profile));
  process.stdout.write(`${text}\n`);
  return 0;
}
