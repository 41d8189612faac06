import { printJson } from '../../data/print';
import { JsonError, readJson, tryReadJson } from '../../data/readJson';
import { valueAt, type Value } from '../../data/value';
import { NotSimulated, PebbleError } from '../errors';
import { OPERATORS, range } from '../operators';
import type { Builtin, Builtins, Call } from './builtin';
import { fromYaml } from './yaml';

const MAX_RENDERING_PASSES = 100;

const fromJson: Builtin = { parameters: ['json'], required: 1, apply: (_, call) => parseJson(call) };

export const FUNCTIONS: Builtins = {
  secret: { parameters: ['key', 'namespace', 'subkey', 'full'], required: 1, apply: (_, call) => secret(call) },
  credential: { parameters: ['key'], required: 1, apply: (_, call) => call.environment.secret(call.text('key')) },
  kv: { parameters: ['key', 'namespace', 'errorOnMissing'], required: 1, apply: (_, call) => keyValue(call) },
  fromJson,
  json: { ...fromJson, only: '1.3', successor: 'fromJson' },
  render: {
    parameters: ['toRender', 'recursive'],
    required: 1,
    apply: (_, call) => renderLeaves(call.value('toRender'), call, call.value('recursive') !== false),
  },
  renderOnce: {
    parameters: ['toRender'],
    required: 1,
    apply: (_, call) => renderLeaves(call.value('toRender'), call, false),
  },
  errorLogs: { apply: (_, call) => errorLogs(call) },
  range: {
    parameters: ['start', 'end', 'increment'],
    required: 2,
    apply: (_, call) => range(call.value('start'), call.value('end'), call.value('increment') ?? 1n),
  },
  max: extreme('>'),
  min: extreme('<'),
  block: { parameters: ['name'], required: 1, apply: (_, call) => call.renderBlock(call.text('name')) },
  parent: {
    apply: () => {
      throw new PebbleError('`parent()` needs a template that extends another, which Kestra does not allow');
    },
  },
  yaml: { parameters: ['yaml'], required: 1, apply: (_, call) => fromYaml(call.text('yaml')) },

  http: {},
  subflow: {},
  appLink: {},
};

function secret(call: Call): Value {
  const key = call.text('key');
  const value = call.environment.secret(key);
  if (call.value('full') === true) return new Map([['value', value]]);
  const subkey = call.text('subkey', '');
  if (subkey === '') return value;
  const members = tryReadJson(value);
  if (members === undefined) return call.environment.secret(`${key}.${subkey}`);
  const member = valueAt(members, [subkey]);
  if (member === undefined) throw new PebbleError(`Cannot find secret sub-key '${subkey}' in secret '${key}'.`);
  return typeof member === 'string' ? member : printJson(member);
}

function keyValue(call: Call): Value {
  const id = call.text('key');
  const value = call.environment.kv(id, call.value('namespace') === null ? undefined : call.text('namespace'));
  if (value === undefined) throw new NotSimulated(`The fixture has no value for \`kv('${id}')\`.`, { kind: 'kv', id });
  // A scenario says that a key is missing by giving it null.
  if (value !== null || call.value('errorOnMissing') === false) return value;
  const namespace = call.text('namespace', call.ownNamespace);
  throw new PebbleError(`The key '${id}' does not exist in the namespace '${namespace}'.`);
}

function parseJson(call: Call): Value {
  const text = call.value('json');
  if (text === null) return null;
  if (typeof text !== 'string') {
    throw new PebbleError(`The '${call.name}' function expects an argument 'json' with type string.`);
  }
  try {
    return readJson(text, { ignoreRest: true });
  } catch (error) {
    throw error instanceof JsonError ? new PebbleError(`Invalid json: ${error.message}`) : error;
  }
}

function renderLeaves(value: Value, call: Call, untilSettled: boolean): Value {
  if (Array.isArray(value)) return value.map((item) => renderLeaves(item, call, untilSettled));
  if (value instanceof Map) {
    return new Map([...value].map(([key, member]) => [call.render(key), renderLeaves(member, call, untilSettled)]));
  }
  if (typeof value !== 'string') return value;
  for (let text = value, pass = 0; pass <= MAX_RENDERING_PASSES; pass++) {
    const rendered = call.render(text);
    if (rendered === text || !untilSettled) return rendered;
    text = rendered;
  }
  throw new PebbleError('Too many rendering attempts');
}

function errorLogs({ environment }: Call): Value {
  if (environment.errorLogs) return environment.errorLogs();
  throw new PebbleError("The 'errorLogs' function can only be used in the Worker as it access logs from the database.");
}

function extreme(operator: '<' | '>'): Builtin {
  return {
    apply: (_, { args, environment }) =>
      [...args.values()].reduce(
        (best, candidate) =>
          best === null || OPERATORS[operator]?.apply(candidate, best, environment.version) ? candidate : best,
        null,
      ),
  };
}
