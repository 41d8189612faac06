import type { Command } from 'commander';
import { formatOption, kestraOption, settingsOf, timeLimitOption, type SharedOptions } from '../options';
import type { TestCommandOptions } from '../test';

export function addTest(program: Command): void {
  program
    .command('test')
    .addOption(formatOption('junit'))
    .addOption(kestraOption())
    .description("run every fixture against its snapshot and assertions, and Kestra's own test suites")
    .argument('<paths...>', 'flows, test suites, or folders to search for them')
    .option('-u, --update', 'write the snapshots that are missing or differ, and remove those that have no fixture')
    .option('--coverage', 'also list the steps, branches and JSONata conditions that no test reaches')
    .option('--filter <text>', 'run only the tests that have this in their name')
    .addOption(timeLimitOption('a test'))
    .action(async (paths: string[], options: TestCommandOptions & SharedOptions) => {
      (await import('../../workspace/worker/runner')).startWorkerAhead();
      const { test } = await import('../test');
      process.exitCode = await test(paths, options, settingsOf(options));
    });
}
