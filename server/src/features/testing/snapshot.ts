/** What a run did, as a file that can be read in a review. */
import { printJson, summarize } from '../../data/print';
import { JsonError, readJson, tryReadJson } from '../../data/readJson';
import { mapOf, valueAt, type Value, type ValueMap } from '../../data/value';
import type { RunReport, StepReport } from '../../flow/run/report';
import { TRANSFORM_VALUE } from '../../flow/typeNames';
import type { Outcome } from '../outcome';
import { recordsValue, requestValue } from '../stepParts';

const SNAPSHOT_VERSION = 1;
export const SNAPSHOT_ENDING = '.snap.json';

/** The parts that have an entry for each step, in the order in which a difference says most. */
const PARTS = ['errors', 'steps', 'transformed', 'requested', 'forwarded', 'notified'] as const;
type Part = (typeof PARTS)[number];

export type StoredSnapshot =
  | { readonly kind: 'snapshot'; readonly value: ValueMap }
  | { readonly kind: 'newer' | 'unreadable'; readonly cause: string };

/**
 * The path of a fixture's snapshot in the folder of snapshots. No two names give the same: `@` and `%` in a name are
 * escaped, so a bare `@` can mark what is not a whole `.json` file.
 */
export function snapshotNameOf(fixture: string): string {
  const [, file = '', numbers = ''] = /^(.*?)((?::\d+)*)$/s.exec(fixture) ?? [];
  const safe = escaped(file);
  const stem =
    numbers === '' && safe.endsWith('.json') ? safe.slice(0, -5) : safe + (numbers.replaceAll(':', '@') || '@all');
  return stem + SNAPSHOT_ENDING;
}

export function escaped(name: string): string {
  return name.replace(/[%@:\\]/g, encodeURIComponent);
}

export class RunSnapshot {
  readonly value: ValueMap;
  readonly text: string;
  /** By label, in order, each with the step of the flow itself that it is or runs in. */
  private readonly owners = new Map<string, string>();

  constructor(report: RunReport, { forwarded, notified }: Outcome) {
    const parts = new Map(PARTS.map((part) => [part, new Map<string, Value>()]));
    const [data, messages] = [new Set<StepReport>(forwarded), new Set<StepReport>(notified)];
    let owner = '';
    for (const step of report.steps) {
      const { state, error, summary, request, omitted } = step;
      const label = this.labelOf(step);
      const put = (part: Part, value: Value | undefined): unknown =>
        value !== undefined && parts.get(part)?.set(label, value);
      if (step.subflow === undefined) owner = step.id;
      this.owners.set(label, owner);
      put('steps', omitted ? `${state}, and ${omitted} more runs` : state);
      put('errors', error === undefined ? undefined : summary);
      put('transformed', transformedBy(step));
      if (request) {
        const part = data.has(step) ? 'forwarded' : messages.has(step) ? 'notified' : 'requested';
        put(part, requestValue(request, bodyOf(request.body)));
      }
    }
    const filled = (part: Part): Value | undefined => (parts.get(part)?.size ? parts.get(part) : undefined);
    this.value = mapOf({
      version: SNAPSHOT_VERSION,
      state: report.state,
      reason: report.error ?? report.reason,
      steps: parts.get('steps'),
      errors: filled('errors'),
      transformed: filled('transformed'),
      requested: filled('requested'),
      forwarded: filled('forwarded'),
      notified: filled('notified'),
      outputs: report.outputs && tryReadJson(report.outputs),
    });
    this.text = printSnapshot(this.value);
  }

  /** Where the run first parts from an earlier one. */
  differenceFrom(expected: ValueMap): { step?: string; words: string } {
    const before = expected.get('steps');
    const labels = [...this.owners.keys(), ...(before instanceof Map ? before.keys() : [])];
    const changes = labels.flatMap((label) =>
      PARTS.flatMap((part) => {
        const words = difference(
          valueAt(expected, [part, label]),
          valueAt(this.value, [part, label]),
          `${part}.${label}`,
        );
        return words === undefined ? [] : [{ step: this.owners.get(label) ?? label.replace(/ .*/, ''), words, part }];
      }),
    );
    // The state of a step with children only follows from theirs.
    const cause = changes.find(({ part }) => part !== 'steps') ?? changes[0];
    return cause ?? { words: difference(expected, this.value, '') ?? 'the order has changed' };
  }

  /** Such as `send #2`, or `send in shop.child`. */
  private labelOf({ id, subflow, iterations = [] }: StepReport): string {
    const name = id + iterations.map(({ index }) => ` #${index}`).join('') + (subflow ? ` in ${subflow}` : '');
    let label = name;
    for (let turn = 2; this.owners.has(label); turn++) label = `${name} (${turn})`;
    return label;
  }
}

export function printSnapshot(value: ValueMap): string {
  return `${printJson(value, { pretty: true })}\n`;
}

export function readSnapshot(text: string): StoredSnapshot {
  let value;
  try {
    value = readJson(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { kind: 'unreadable', cause: /^<{7}/m.test(text) ? 'it has a merge conflict' : error.describeIn(text) };
  }
  const version = valueAt(value, ['version']);
  if (value instanceof Map && version === SNAPSHOT_VERSION) return { kind: 'snapshot', value };
  return typeof version === 'number' && version > SNAPSHOT_VERSION
    ? { kind: 'newer', cause: `it has format version ${version}, and this program reads ${SNAPSHOT_VERSION}` }
    : { kind: 'unreadable', cause: 'it has no format version' };
}

/** An object or a list is shown as one, and anything else as the text that is sent. */
export function bodyOf(text: string | undefined): Value | undefined {
  return (text !== undefined && /^\s*[[{]/.test(text) && tryReadJson(text)) || text;
}

function transformedBy(step: StepReport): Value | undefined {
  const { type, outputs, records, error } = step;
  if (type === TRANSFORM_VALUE) return outputs && valueAt(tryReadJson(outputs), ['value']);
  if (!records || error !== undefined) return undefined;
  return mapOf({ count: records.count, records: recordsValue(step), digestOfTheRest: records.digest });
}

/** Words for the first value that is not the same. */
function difference(before: Value | undefined, after: Value | undefined, path: string): string | undefined {
  if (before === after) return undefined;
  if (before instanceof Map && after instanceof Map) {
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      const words = difference(before.get(key), after.get(key), path === '' ? key : `${path}.${key}`);
      if (words !== undefined) return words;
    }
    const keys = [...after.keys()];
    const isInOrder = [...before.keys()].every((key, index) => key === keys[index]);
    return isInOrder ? undefined : `the keys${path && ` of \`${path}\``} are in another order`;
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      const words = difference(before[index], after[index], `${path}[${index}]`);
      if (words !== undefined) return words;
    }
    return undefined;
  }
  if (before !== undefined && after !== undefined && printJson(before) === printJson(after)) return undefined;
  const [was, is] = [before, after].map((value) => (value === undefined ? 'absent' : summarize(value)));
  return was === is ? `\`${path}\` has changed` : `\`${path}\` was ${was} and is now ${is}`;
}
