/** The options that several commands have. */
import { InvalidArgumentError, Option } from 'commander';
import type { VersionSetting } from '../flow/flow';
import { DEFAULT_SETTINGS, type Settings } from '../workspace/settings';

export interface SharedOptions {
  readonly kestra?: VersionSetting;
  readonly timeLimit?: number;
  readonly rule?: Settings['rules'];
}

export function formatOption(...others: string[]): Option {
  return new Option('--format <format>', 'how to print the result')
    .choices(['text', 'json', ...others])
    .default('text');
}

export function kestraOption(): Option {
  return new Option('--kestra <version>', 'the Kestra version to follow')
    .choices(['auto', '1.3', '2.0'])
    .default('auto');
}

/** `subject` is what is stopped, such as "a run". */
export function timeLimitOption(subject: string): Option {
  const about = `stop ${subject} after this long (default: ${DEFAULT_SETTINGS.timeLimit})`;
  return new Option('--time-limit <seconds>', about).argParser(toSeconds);
}

export function settingsOf({
  kestra = 'auto',
  timeLimit = DEFAULT_SETTINGS.timeLimit,
  rule = {},
}: SharedOptions): Settings {
  return { kestraVersion: kestra, timeLimit, rules: rule };
}

function toSeconds(text: string): number {
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= 86_400)) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return seconds;
}
