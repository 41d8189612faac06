import type { Command } from 'commander';
import { withEventOptions } from '../eventOptions';
import { formatOption, kestraOption, timeLimitOption } from '../options';
import type { ProfileCommandOptions } from '../profile';

export function addProfile(program: Command): void {
  withEventOptions(program.command('profile').addOption(formatOption()))
    .description('show what payloads hold, per event type: presence, types, values, duplicates and order')
    .argument('<flow or captures...>', 'a flow for its fixtures, files or folders of captures, or - for standard input')
    .option('--flow <flow>', 'the file of a flow to replay the captures through, or which flow of a file with several')
    .option('--replay', 'also run the flow on each delivery, and report what it forwards twice or out of order')
    .addOption(kestraOption())
    .addOption(timeLimitOption('the replay of one delivery'))
    .option('--save <file>', 'also store it, without personal values, for `drift` and for typing a flow')
    .option('--keep-values <path>', 'with --save: store the values of this field; can be repeated', added)
    .option('--omit-values <path>', 'with --save: do not store the values of this field; can be repeated', added)
    .action(async (paths: string[], options: ProfileCommandOptions) => {
      const { printProfile } = await import('../profile');
      process.exitCode = await printProfile(paths, options);
    });
}

function added(path: string, paths: readonly string[] = []): string[] {
  return [...paths, path];
}
