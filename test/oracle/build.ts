// Fetches the libraries and compiles the oracle, before any of its tests run.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { classPath, KESTRA, PROJECT, TARGET, tool } from './java';

const run = (command, args) => execFileSync(command, args, { cwd: PROJECT, stdio: 'inherit' });
const maven = (...args) => run('mvn', ['--quiet', '--batch-mode', ...args]);

export default function build() {
  const libraries = join(TARGET, 'libraries.txt');
  if (!existsSync(libraries) || statSync(libraries).mtimeMs < statSync(join(PROJECT, 'pom.xml')).mtimeMs) {
    for (const version of Object.values(KESTRA))
      maven('dependency:copy', `-Dartifact=io.kestra:core:${version}`, `-DoutputDirectory=${TARGET}`);
    maven('dependency:build-classpath', `-Dmdep.outputFile=${libraries}`, '-Dmdep.regenerateFile');
  }
  const sources = globSync('src/**/*.java', { cwd: PROJECT });
  run(tool('javac'), ['-nowarn', '-proc:none', '-cp', classPath('1.3'), '-d', join(TARGET, 'classes'), ...sources]);
}
