#!/usr/bin/env node
import { GRADES, type Grades } from '../features/diagnostics';
import { RULES } from '../rules';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { VersionSetting } from '../flow/flow';
import { FileError } from '../workspace/files';
import { DEFAULT_SETTINGS, type Settings } from '../workspace/workspace';
import { check, type CheckOptions } from './check';
import { run, type RunOptions } from './run';
import { inert, shownPath, UsageError } from './terminal';

interface SharedOptions {
  readonly kestra: VersionSetting;
  readonly timeLimit?: number;
  readonly rule?: Grades;
}

const program = new Command('jsonata-flows')
  .description('Checks and runs Kestra flows that use JSONata, offline. Nothing is sent, and no secret is read.')
  .version(manifest.version)
  .showHelpAfterError('Run with --help to see the usage.')
  .addHelpText(
    'afterAll',
    '\nExit status: 0 all is well; 1 an error or warning was found, or the run failed or is incomplete;\n2 the job could not be done.',
  )
  .exitOverride();

withSharedOptions(program.command('check'))
  .description("report the editor's diagnostics for flows")
  .argument('<paths...>', 'flows, or folders to search for them')
  .option('--fix', 'apply the fixes that change no result')
  .option('--rule <name=severity>', `give a rule one of ${GRADES.join(', ')}; can be repeated`, toGrades)
  .option('--unsafe-fixes', 'also apply the first fix of each other problem')
  .action((paths: string[], options: CheckOptions & SharedOptions) => {
    process.exitCode = check(paths, options, settingsOf(options));
  });

withSharedOptions(program.command('run'))
  .description('run a flow on a fixture, and show what each step would do')
  .argument('<flow>', 'the YAML file')
  .argument('[fixture]', "a file, a name in the flow's .fixtures folder, or file.jsonl:3 (default: the first by name)")
  .option('--task <id>', 'run only this task, with the fixture as its `from`')
  .option('-o, --output <file>', 'write the records of the last TransformItems, or of --task, to a .jsonl or .ion file')
  .option('--flow <id>', 'which flow, if the file has several')
  .option(
    '--time-limit <seconds>',
    `stop a run, or one record of a batch, after this long (default: ${DEFAULT_SETTINGS.timeLimit})`,
    toSeconds,
  )
  .action(async (flow: string, fixture: string | undefined, options: RunOptions & SharedOptions) => {
    process.exitCode = await run(flow, fixture, options, settingsOf(options));
  });

program
  .command('lsp')
  .description('start the language server, for any editor')
  .option('--stdio', 'talk over standard input and output, which is the only transport')
  .option('--clientProcessId <id>', 'end when this process does')
  .action(async () => {
    // The two front ends share nothing but this executable.
    await import(new URL('./server.mjs', import.meta.url).href);
  });

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : 2),
);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof CommanderError)) process.stderr.write(`error: ${explain(error)}\n`);
}

function explain(error: unknown): string {
  if (error instanceof FileError) return inert(`${shownPath(error.path)}: ${error.reason}.`);
  if (error instanceof UsageError)
    return inert(error.message) + (typeof error.cause === 'string' ? `\n${error.cause}` : '');
  return inert(`a fault in jsonata-flows: ${error instanceof Error ? error.message : String(error)}`);
}

function withSharedOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .addOption(
      new Option('--kestra <version>', 'the Kestra version to follow').choices(['auto', '1.3', '2.0']).default('auto'),
    );
}

function settingsOf({ kestra, timeLimit = DEFAULT_SETTINGS.timeLimit, rule = {} }: SharedOptions): Settings {
  return { kestraVersion: kestra, timeLimit, rules: rule };
}

function toSeconds(text: string): number {
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= 86_400)) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return seconds;
}

function toGrades(text: string, earlier: Grades | undefined): Grades {
  const [name = '', given] = text.split('=');
  const grade = GRADES.find((known) => known === given);
  if (!RULES.some((rule) => rule.name === name)) throw new InvalidArgumentError(`There is no rule ${name}.`);
  if (!grade) throw new InvalidArgumentError(`The severity is one of ${GRADES.join(', ')}.`);
  return { ...earlier, [name]: grade };
}
