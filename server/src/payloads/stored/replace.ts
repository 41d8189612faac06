import type { Profile } from '../profile/profile';
import { FORMAT_NAME, FORMAT_VERSION } from './format';
import { isContact } from './personal';

/** Why a profile must not be stored in a file, if so. `old` is the text that the file has, and `name` is for people. */
export function objectionToStoring(profile: Profile, name: string, old: string): string | undefined {
  const version = Number(/"version":\s*(\d+)/.exec(old)?.[1]);
  if (old.trim() !== '' && !old.includes(`"${FORMAT_NAME}"`))
    return `${name} is not a stored profile, so it is not replaced.`;
  if (version > FORMAT_VERSION)
    return `${name} has format version ${version}, which is newer than this release writes, so it is not replaced.`;
  return [...profile.events.keys()].some(isContact)
    ? 'The event types look like personal data, so nothing is saved. Say where they are with --event-type, or under `events` in `_defaults.json`.'
    : undefined;
}
