import { InvalidArgumentError, type Command } from 'commander';
import { GRADES, type Grades } from '../../features/diagnostics';
import { RULES } from '../../rules';
import { check, type CheckOptions } from '../check';
import { formatOption, kestraOption, settingsOf, type SharedOptions } from '../options';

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
    .action((paths: string[], options: CheckOptions & SharedOptions) => {
      process.exitCode = check(paths, options, settingsOf(options));
    });
}

function toGrades(text: string, earlier: Grades | undefined): Grades {
  const [name = '', given] = text.split('=');
  const grade = GRADES.find((known) => known === given);
  if (!RULES.some((rule) => rule.name === name)) throw new InvalidArgumentError(`There is no rule ${name}.`);
  if (!grade) throw new InvalidArgumentError(`The severity is one of ${GRADES.join(', ')}.`);
  return { ...earlier, [name]: grade };
}
