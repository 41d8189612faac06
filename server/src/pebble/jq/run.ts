import type { Jq } from 'jq-wasm/inline';
import { textMemo } from '../../text/memo';
import { printJson } from '../../data/print';
import { readJson, tryReadJson } from '../../data/readJson';
import { withoutNulls, type Value } from '../../data/value';
import { abbreviate } from '../../text/words';
import { loadedOnFirstUse, NotSimulated, PebbleError } from '../errors';
import { catchesLaterErrors, inKestrasDialect, UNKNOWN } from './dialect';

const newEngine = (): (() => Jq) => loadedOnFirstUse(async () => (await import('jq-wasm/inline')).loadJq());
let engine = newEngine();

const FAILED_WHILE_RUNNING = 5;
const PLAIN_PATH = /^\s*(?:\.|(?:\.[A-Za-z_]\w*(?:\[\d+\])*)+)\s*$/;

const answers = textMemo<Value[]>(1_000_000);

/** Kestra's `jq` filter, which always gives the list of all results. */
export function jq(input: Value, program: string, now: Date): Value[] {
  if (typeof input === 'string' && input.trim() === '' && !/^\s*\.\w/.test(program)) {
    throw new NotSimulated('jq on empty text is not simulated.');
  }
  const data = typeof input === 'string' ? tryReadJson(input, { ignoreRest: true }) : withoutNulls(input);
  if (data === undefined) throw failure(`the input is a string that is not JSON: ${abbreviate(printJson(input), 60)}`);
  const found = followPath(data, program);
  return found === undefined ? runEngine(data, program, now) : [found];
}

/** Nearly every program in a flow is a path such as `.order.id`. Following it here spares loading jq. */
function followPath(data: Value, program: string): Value | undefined {
  if (!PLAIN_PATH.test(program)) return undefined;
  let value = data;
  for (const [, key, index] of program.matchAll(/\.(\w+)|\[(\d+)\]/g)) {
    if (value instanceof Map && key !== undefined) value = value.get(key) ?? null;
    else if (Array.isArray(value) && index !== undefined) value = value[Number(index)] ?? null;
    else if (value !== null) return undefined;
  }
  return value;
}

function runEngine(data: Value, program: string, now: Date): Value[] {
  const text = printJson(data);
  return answers(`${text}\n${program}\n${/\bnow\b/.test(program) ? now.getTime() : ''}`, () => {
    const adapted = inKestrasDialect(program, now, /\d{16}/.test(text + program));
    const { stdout, stderr, exitCode } = execute(text, adapted);
    if (exitCode === UNKNOWN) throw new NotSimulated(`${stderr} is not simulated in jq.`);
    if (exitCode === FAILED_WHILE_RUNNING && catchesLaterErrors(program)) {
      throw new NotSimulated("An error after a jq `try` is not simulated: Kestra's jq may catch it.");
    }
    if (exitCode !== 0) {
      // Line numbers would count the definitions in front of the program.
      const [cause = ''] = stderr.split('\n', 1);
      throw failure(cause.replace(/^jq: error(?: \(at [^)]*\))?: | at <top-level>.*|:$/g, ''));
    }
    return stdout.split('\n').flatMap((line) => (line === '' ? [] : [readJson(line)]));
  });
}

function execute(input: string, program: string): ReturnType<Jq['raw']> {
  try {
    return engine().raw(input, program, ['-c']);
  } catch (error) {
    if (!(error instanceof Error && error.name === 'RuntimeError')) throw error;
    // An engine that has run out of memory stays broken.
    engine = newEngine();
    throw new PebbleError('The jq program was stopped: a value grew too large for its memory');
  }
}

function failure(cause: string): PebbleError {
  return new PebbleError(`Unable to parse jq value: ${cause}`);
}
