import { execFileSync } from 'node:child_process';
import { classPath, tool } from './java';

export interface Answer {
  result?: string;
  error?: string;
  /** The best time, if the request has `repeat`. */
  millis?: number;
}

/** One answer for each request, from the class `<engine>Engine` with that version of Kestra. */
export function ask(engine: string, requests: object[], version: '1.3' | '2.0' = '2.0'): Answer[] {
  const options = ['-Duser.timezone=UTC', '-Duser.language=en', '-Duser.country=US', '-Xss4m'];
  const output = execFileSync(tool('java'), [...options, '-cp', classPath(version), 'oracle.Oracle', engine], {
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    encoding: 'utf8',
    stdio: ['pipe', 'pipe', 'ignore'],
    maxBuffer: 2 ** 30,
  });
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
