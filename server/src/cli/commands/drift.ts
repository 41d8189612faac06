import type { Command } from 'commander';
import type { DriftOptions } from '../drift';
import { withEventOptions } from '../eventOptions';
import { formatOption } from '../options';

export function addDrift(program: Command): void {
  withEventOptions(
    program
      .command('drift')
      .addOption(formatOption())
      .description('compare captures with a stored profile, and name the lines of a flow that each change hurts')
      .argument('<profile>', 'a file that `profile --save` wrote')
      .argument(
        '<captures...>',
        'payloads, captures, folders of them, - for standard input, a flow, or a later profile',
      )
      .option('--flow <flow>', 'the file of the flow that takes these payloads'),
  ).action(async (profile: string, captures: string[], options: DriftOptions) => {
    const { reportDrift } = await import('../drift');
    process.exitCode = await reportDrift(profile, captures, options);
  });
}
