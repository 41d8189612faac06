import type { Command } from 'commander';
import type { ImportCommandOptions } from '../import';
import { formatOption } from '../options';

export function addImport(program: Command): void {
  program
    .command('import')
    .addOption(formatOption())
    .description('save captured requests as fixtures of a flow, by event type and without credentials')
    .argument('<flow>', 'the flow')
    .argument(
      '<captures...>',
      'HAR, .http, webhook.site, ngrok, Hookdeck or Kestra exports, payloads, or folders of them',
    )
    .option('--flow <id>', 'which flow, if the file has several')
    .option('--keep-credentials', 'keep the URL, signatures, tokens and cookies')
    .option('--dry-run', 'say what would be written, and write nothing')
    .action(async (flow: string, captures: string[], options: ImportCommandOptions) => {
      const { importCaptures } = await import('../import');
      process.exitCode = importCaptures(flow, captures, options);
    });
}
