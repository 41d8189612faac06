import { parse } from 'jsonc-parser';
import type { Profile } from '../profile/profile';
import { FORMAT_NAME, FORMAT_VERSION } from './format';
import { isContact } from './personal';
import type { Choices } from './redact';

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

/** The choices in the text that is replaced, with later ones over them. A merge conflict gives those of both its sides. */
export function choicesAfter(old: string, { keepValues = [], omitValues = [] }: Choices = {}): Choices {
  const stored = (key: keyof Choices): string[] =>
    [...old.matchAll(new RegExp(`"${key}":\\s*\\[`, 'g'))].flatMap(({ index, 0: head }) =>
      (parse(old.slice(index + head.length - 1)) as unknown[]).filter((path) => typeof path === 'string'),
    );
  const omitted = new Set([...stored('omitValues').filter((path) => !keepValues.includes(path)), ...omitValues]);
  const kept = new Set([...stored('keepValues'), ...keepValues].filter((path) => !omitted.has(path)));
  return { omitValues: [...omitted], keepValues: [...kept] };
}
