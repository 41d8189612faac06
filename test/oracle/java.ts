import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const KESTRA = { '1.3': '1.3.25', '2.0': '2.0.0' };
export const PROJECT = join(process.cwd(), 'test', 'oracle');
export const TARGET = join(PROJECT, 'target');

/** Kestra's jars need Java 25. */
export const tool = (name) => (process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin', name) : name);

export const classPath = (version) =>
  [
    join(TARGET, 'classes'),
    readFileSync(join(TARGET, 'libraries.txt'), 'utf8'),
    join(TARGET, `core-${KESTRA[version]}.jar`),
  ].join(delimiter);
