import type { Command } from 'commander';
import { formatOption, kestraOption, settingsOf, timeLimitOption, type SharedOptions } from '../options';
import type { ProbeCommandOptions } from '../probe';

export function addProbe(program: Command): void {
  program
    .command('probe')
    .addOption(formatOption())
    .addOption(kestraOption())
    .description('damage the payloads that a flow accepts, one field at a time, and report what it then does')
    .argument('<flow>', 'the YAML file')
    .option('--flow <id>', 'which flow, if the file has several')
    .option('--save', "save each finding's payload as a fixture")
    .addOption(timeLimitOption('the run on one payload'))
    .action(async (flow: string, options: ProbeCommandOptions & SharedOptions) => {
      const { probeCommand } = await import('../probe');
      process.exitCode = await probeCommand(flow, options, settingsOf(options));
    });
}
