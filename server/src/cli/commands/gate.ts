import type { Command } from 'commander';
import { withEventOptions } from '../eventOptions';
import type { GateCommandOptions } from '../gate';
import { formatOption } from '../options';

export function addGate(program: Command): void {
  withEventOptions(program.command('gate').addOption(formatOption()))
    .description('pass valid records to standard output, and keep the others with their reasons')
    .argument('<schema>', 'a JSON Schema, such as one from `export schema`')
    .argument('<captures...>', 'files or folders of captures, or - for standard input')
    .requiredOption('--quarantine <file>', 'the file that the others are appended to')
    .option('--bodies', 'pass only the body of a request, without its headers')
    .addHelpText(
      'after',
      '\nStandard output has only records, so the summary goes to standard error, in either format.',
    )
    .action(async (schema: string, captures: string[], options: GateCommandOptions) => {
      const { gate } = await import('../gate');
      process.exitCode = await gate(schema, captures, options);
    });
}
