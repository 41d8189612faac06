import { textMemo } from '../../text/memo';
import { printJson } from '../../data/print';
import { readJson, tryReadJson } from '../../data/readJson';
import { withoutNulls, type Value } from '../../data/value';
import { abbreviate } from '../../text/words';
import { loadedOnFirstUse, NotSimulated, PebbleError } from '../errors';

const engine = loadedOnFirstUse(async () => (await import('jq-wasm/inline')).loadJq());

const PLAIN_PATH = /^\s*(?:\.|(?:\.[A-Za-z_]\w*(?:\[\d+\])*)+)\s*$/;
/** What jq 1.8 answers from the machine, or has although Kestra's jq does not. */
const NOT_IN_KESTRA =
  /(?<![\w.$"])(?:env|input|inputs|input_filename|halt|halt_error|import|include)\b(?!\s*:)|\$ENV\b/;

const answers = textMemo<Value[]>(1_000_000);

/** Kestra's `jq` filter, which always gives the list of all results. */
export function jq(input: Value, program: string): Value[] {
  const data = typeof input === 'string' ? tryReadJson(input, { ignoreRest: true }) : withoutNulls(input);
  if (data === undefined) throw failure(`the input is a string that is not JSON: ${abbreviate(printJson(input), 60)}`);
  const found = followPath(data, program);
  return (found === undefined ? runEngine(data, program) : [found]).map(withoutNulls);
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

function runEngine(data: Value, program: string): Value[] {
  const unsupported = NOT_IN_KESTRA.exec(program.replace(/"(?:[^"\\]|\\.)*"/g, '""'));
  if (unsupported) throw new NotSimulated(`jq's \`${unsupported[0]}\` is not simulated.`);
  const text = printJson(data);
  return answers(`${text}\n${program}`, () => {
    // The space keeps a program that starts with `-` from being read as an option.
    const { stdout, stderr, exitCode } = engine().raw(text, ` ${program}`, ['-c']);
    if (exitCode !== 0)
      throw failure(stderr.split('\n', 1)[0]?.replace(/^jq: error(?: \(at [^)]*\))?: |:$/g, '') ?? '');
    return stdout.split('\n').flatMap((line) => (line === '' ? [] : [readJson(line)]));
  });
}

function failure(cause: string): PebbleError {
  return new PebbleError(`Unable to parse jq value: ${cause}`);
}
