/** The tasks on the key-value store. */
import { summarize } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { readDay, readDuration, readInstant } from '../../data/time';
import { isNumeric, mapOf, withoutNulls, type Value, type ValueMap } from '../../data/value';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import { withPlaceholdersAs } from '../../pebble/placeholders';
import { printed } from '../../pebble/render';
import { booleanIn, listIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import type { Step } from '../run/step';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const kvSet: TaskType = {
  type: `${CORE}kv.Set`,
  required: ['key', 'value'],
  outputs: noOutputs,
  async run(step) {
    const { kv } = step.world.run;
    const { namespace, key } = await addressOf(step);
    const value = withoutNulls(await valueOf(step));
    const ttl = await step.duration(step.task.property('ttl'));
    if (!(await step.flag('overwrite', true)) && known(kv.get(namespace, key), key) !== null)
      step.failAt(
        'key',
        `Cannot set value for key '${key}'. Key already exists and \`overwrite\` is set to \`false\`.`,
      );
    kv.set(namespace, key, value, ttl);
    step.report.summary = `${key} = ${summarize(value)}`;
  },
};

export const kvGet: TaskType = {
  type: `${CORE}kv.Get`,
  required: ['key'],
  outputs: ({ live }) => objectIn(live, { value: unknownIn(live) }),
  async run(step) {
    const { flow, run } = step.world;
    const { namespace, key } = await addressOf(step);
    const value = namespace === flow.namespace ? run.kv.inherited(namespace, key) : run.kv.get(namespace, key);
    await mustExist(step, value, namespace, key);
    step.setOutputs(value === undefined ? awaiting('value', key) : mapOf({ value: value ?? undefined }));
    if (value !== undefined && value !== null) step.report.resultKey = 'value';
    step.report.summary = describe(key, value, (found) => `= ${summarize(found)}`);
  },
};

export const kvDelete: TaskType = {
  type: `${CORE}kv.Delete`,
  required: ['key'],
  outputs: ({ live }) => objectIn(live, { deleted: booleanIn(live) }),
  async run(step) {
    const { kv } = step.world.run;
    const { namespace, key } = await addressOf(step);
    const value = kv.get(namespace, key);
    await mustExist(step, value, namespace, key);
    kv.set(namespace, key, null);
    step.setOutputs(value === undefined ? awaiting('deleted', key) : mapOf({ deleted: value !== null }));
    step.report.summary = describe(key, value, () => 'is deleted');
  },
};

export const kvGetKeys: TaskType = {
  type: `${CORE}kv.GetKeys`,
  required: [],
  outputs: ({ live }) => objectIn(live, { keys: listIn(live, stringIn(live, { role: 'plain' })) }),
  async run(step) {
    const prefix = (await step.text('prefix')) ?? '';
    const keys = step.world.run.kv.keys(await namespaceOf(step)).filter((key) => key.startsWith(prefix));
    step.setOutputs(mapOf({ keys }));
    step.caveat('It lists only the keys that the fixture gives and that this run has set.');
    step.report.resultKey = 'keys';
    step.report.summary = summarize(keys);
  },
};

async function namespaceOf(step: Step): Promise<string> {
  return (await step.text('namespace')) ?? step.world.flow.namespace;
}

async function addressOf(step: Step): Promise<{ namespace: string; key: string }> {
  const key = await step.properties.text(step.required('key'));
  if (!/^[a-zA-Z0-9][\w.-]*$/.test(withPlaceholdersAs('x', key))) {
    const rule = 'A key starts with a letter or digit, and has only those, dots, underscores and hyphens';
    step.failAt('key', `${rule}; ${JSON.stringify(key)} does not.`);
  }
  return { namespace: await namespaceOf(step), key };
}

/** Without a `kvType`, the value has the type that its template gives. */
async function valueOf(step: Step): Promise<Value> {
  const value = await step.properties.typed(step.required('value'));
  const type = await step.text('kvType');
  if (typeof value !== 'string') return type === 'STRING' && isNumeric(value) ? printed(value) : value;
  const isOld = step.world.flow.version === '1.3';
  const checked = (result: Value | undefined, isValid: unknown = result !== undefined): Value =>
    isValid ? (result ?? null) : step.failAt('value', `${summarize(value)} is not of the type ${type}.`);
  const parsed = tryReadJson(value, { ignoreRest: true });
  switch (type) {
    case 'NUMBER':
      return checked(parsed, isNumeric(parsed));
    case 'BOOLEAN':
      return checked(value.toLowerCase() === 'true', isOld || /^(?:true|false)$/i.test(value));
    case 'JSON':
      return checked(parsed);
    case 'DURATION':
      return checked(value, readDuration(value) !== undefined);
    case 'DATE':
    case 'DATETIME':
      step.caveat('Kestra stores this as a date, which may print differently.');
      return checked(value, readInstant(value) ?? (type === 'DATE' && !isOld && readDay(value)));
    default:
      return value;
  }
}

function known(value: Value | undefined, id: string): Value {
  if (value !== undefined) return value;
  throw new NotSimulated(`The fixture has no value for the key \`${id}\`.`, { kind: 'kv', id });
}

async function mustExist(step: Step, value: Value | undefined, namespace: string, key: string): Promise<void> {
  if ((await step.flag('errorOnMissing', false)) && known(value, key) === null)
    step.failAt(
      'key',
      `No value found for key '${key}' in namespace '${namespace}' and \`errorOnMissing\` is set to true`,
    );
}

/** Outputs that depend on a key of which the fixture says nothing. That matters only to a step that reads them. */
function awaiting(output: string, key: string): ValueMap {
  return new OpenMap([], (read = output) => (read === output ? known(undefined, key) : undefined));
}

function describe(key: string, value: Value | undefined, found: (value: Value) => string): string {
  return `${key} ${value === undefined ? 'is not in the fixture' : value === null ? 'does not exist' : found(value)}`;
}
