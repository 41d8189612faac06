import type { Command } from 'commander';
import { formatOption, kestraOption, settingsOf, timeLimitOption, type SharedOptions } from '../options';
import type { RunOptions } from '../run';

export function addRun(program: Command): void {
  program
    .command('run')
    .addOption(formatOption())
    .addOption(kestraOption())
    .description('run a flow on a fixture, and show what each step would do')
    .argument('<flow>', 'the YAML file')
    .argument(
      '[fixture]',
      "a file, a name in the flow's .fixtures folder, or file.jsonl:3 (default: the first by name)",
    )
    .option('--task <id>', 'run only this task, with the fixture as its `from`')
    .option(
      '-o, --output <file>',
      'write the records of the last TransformItems, or of --task, to a .jsonl or .ion file',
    )
    .option('--flow <id>', 'which flow, if the file has several')
    .addOption(timeLimitOption('a run, or one record of a batch,'))
    .action(async (flow: string, fixture: string | undefined, options: RunOptions & SharedOptions) => {
      const { run } = await import('../run');
      process.exitCode = await run(flow, fixture, options, settingsOf(options));
    });
}
