import { InvalidArgumentError, type Command } from 'commander';
import type { Grades } from '../../features/diagnostics';
import { GRADES } from '../../workspace/settings';
import type { CheckOptions } from '../check';
import { formatOption, kestraOption, settingsOf, type SharedOptions } from '../options';
import { UsageError } from '../terminal';

export function addCheck(program: Command): void {
  program
    .command('check')
    .addOption(formatOption('sarif', 'github'))
    .addOption(kestraOption())
    .description("report the editor's diagnostics for flows")
    .argument('<paths...>', 'flows, or folders to search for them')
    .option('--fix', 'apply the fixes that change no result')
    .option('--rule <name=severity>', `give a rule one of ${GRADES.join(', ')}; can be repeated`, toGrades)
    .option('--unsafe-fixes', 'also apply the first fix of each other problem')
    .action(async (paths: string[], options: CheckOptions & SharedOptions) => {
      const [{ check }, { RULES }] = await Promise.all([import('../check'), import('../../rules')]);
      const unknown = Object.keys(options.rule ?? {}).find((name) => !RULES.some((rule) => rule.name === name));
      if (unknown !== undefined) throw new UsageError(`There is no rule ${unknown}.`);
      process.exitCode = check(paths, options, settingsOf(options));
    });
}

function toGrades(text: string, earlier: Grades | undefined): Grades {
  const [name = '', given] = text.split('=');
  const grade = GRADES.find((known) => known === given);
  if (!grade) throw new InvalidArgumentError(`The severity is one of ${GRADES.join(', ')}.`);
  return { ...earlier, [name]: grade };
}
