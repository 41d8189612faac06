#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { FileError } from '../workspace/files';
import { addCheck } from './commands/check';
import { addDrift } from './commands/drift';
import { addExport } from './commands/export';
import { addGate } from './commands/gate';
import { addImport } from './commands/import';
import { addProbe } from './commands/probe';
import { addProfile } from './commands/profile';
import { addRun } from './commands/run';
import { addTest } from './commands/test';
import { inert, shownPath, UsageError } from './terminal';

const program = new Command('jsonata-flows')
  .description('Checks and runs Kestra flows that use JSONata, offline. Nothing is sent, and no secret is read.')
  .version(manifest.version)
  .showHelpAfterError('Run with --help to see the usage.')
  .addHelpText(
    'afterAll',
    '\nExit status: 0 all is well; 1 an error or warning was found, a run or test failed or is incomplete, or drift\nwas seen; 2 the job could not be done.',
  )
  .configureOutput({ outputError: (text, write) => write(inert(text)) })
  .exitOverride();

for (const add of [addCheck, addRun, addTest, addProbe, addImport, addProfile, addDrift, addGate, addExport])
  add(program);

program
  .command('lsp')
  .description('start the language server, for any editor')
  .option('--stdio', 'talk over standard input and output, which is the only transport')
  .option('--clientProcessId <id>', 'end when this process does')
  .action(async () => {
    // The two front ends share nothing but this executable. The server outlives its faults.
    process.off('uncaughtException', abort);
    await import(new URL('./server.mjs', import.meta.url).href);
  });

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? process.exit() : abort(FileError.from('standard output', error)),
);
// There is nowhere left to say so, and the results may still be wanted.
process.stderr.on('error', () => undefined);
process.on('uncaughtException', abort);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof CommanderError)) process.stderr.write(`error: ${explain(error)}\n`);
}

function abort(error: unknown): never {
  process.stderr.write(`error: ${explain(error)}\n`);
  process.exit(2);
}

function explain(error: unknown): string {
  if (error instanceof FileError) return inert(`${shownPath(error.path)}: ${error.reason}.`);
  if (error instanceof UsageError)
    return inert(error.message) + (typeof error.cause === 'string' ? `\n${error.cause}` : '');
  return inert(`a fault in jsonata-flows: ${error instanceof Error ? error.message : String(error)}`);
}
