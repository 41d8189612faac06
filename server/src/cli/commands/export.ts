import { InvalidArgumentError, type Command } from 'commander';
import { withEventOptions } from '../eventOptions';
import type { ExportOptions, StarterOptions } from '../export';

const TOOLS = {
  dbt: 'a dbt project that flattens the payloads and tests the tables',
  soda: 'Soda checks for the flattened tables',
  gx: 'a Great Expectations script for the flattened tables',
} as const;

export function addExport(program: Command): void {
  const parent = program.command('export').description('write a JSON Schema for the door, or checks for the warehouse');
  const add = (name: string, description: string): Command =>
    withEventOptions(parent.command(name))
      .description(description)
      .argument(
        '<flow or captures...>',
        'a flow for its fixtures, files or folders of captures, - for standard input, or a stored profile',
      )
      .option('--flow <id>', 'which flow, if the file has several')
      .option('--event <type>', 'only this event type');

  add('schema', 'a JSON Schema 2020-12 with a part for each event type')
    .option('--out <file>', 'write it there, and not to standard output')
    .option('--force', 'replace a file that differs')
    .action(async (paths: string[], options: ExportOptions) => {
      await (await import('../export')).exportSchema(paths, options);
    });
  for (const tool of ['dbt', 'soda', 'gx'] as const) {
    const command = add(tool, TOOLS[tool])
      .option('--out <folder>', 'write the whole starter there; without it, only the checks are printed')
      .option('--force', 'replace files that differ')
      .option('--prefix <name>', 'how the names of the tables start', toPrefix, 'webhook')
      .action(async (paths: string[], options: StarterOptions) => {
        await (await import('../export')).exportStarter(tool, paths, options);
      });
    if (tool === 'soda') command.option('--contracts', 'data contracts for Soda Core 4, in place of SodaCL for 3');
  }
  add('rows', 'the deliveries as rows of the raw table, in JSON Lines').action(
    async (paths: string[], options: ExportOptions) => {
      process.exitCode = await (await import('../exportRows')).exportRows(paths, options);
    },
  );
}

function toPrefix(text: string): string {
  if (!/^[a-z][a-z\d_]{0,23}$/.test(text))
    throw new InvalidArgumentError('Give up to 24 small letters, digits and underscores, starting with a letter.');
  return text;
}
