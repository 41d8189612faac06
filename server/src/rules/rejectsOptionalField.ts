import { FlowTypes } from '../flow/types/flowTypes';
import { readsByName, type Read } from '../flow/types/reads';
import { nameInPayload, presenceByEvent, type Presence } from '../payloads/presence';
import type { Samples } from '../payloads/samples';
import { PROFILE_FILE } from '../payloads/stored/format';
import { samplesWithout, type Removal } from '../payloads/whatIf';
import type { Observed } from '../shape/observed';
import { NOWHERE, sourcesOf, type Worlds } from '../shape/worlds';
import { code, number } from '../text/words';
import type { Rule } from './rule';
import { relatedTo } from './support/evidence';
import { soundReads } from './support/typed';

/** Fewer observations than the first, or fewer files than the second that lack a field, were written to be rejected. */
const [MIN_OBSERVATIONS, MIN_FILES] = [10, 3];
const MAX_SUSPECTS = 64;

interface Suspect extends Removal {
  readonly read: Read;
  readonly presence: Presence;
  readonly lacking: Worlds;
}

export const rejectsOptionalField: Rule = {
  name: 'rejects-optional-field',
  severity: 'warning',
  explanation: `The flow rejects payloads for lacking a field that their [profile](../profiles.md) calls optional. The sender leaves it out
when it does not apply, as a digital order has no shipping address, so good deliveries are lost. Give the field a fallback, or silence the
rule if such payloads are to be rejected.

It counts \`_profile.json\`, or else the fixtures of each event type. Those must have shown the field's parent ${MIN_OBSERVATIONS} times, and the field must
be missing from a captured record or from ${MIN_FILES} files. Duplicates and fixtures that are meant to fail are no evidence.`,
  example: `- id: reject
  type: io.kestra.plugin.core.execution.Fail
  condition: "{{ trigger.body.address is not defined }}"
`,
  profiled: [{ id: 1, address: 'Main Street' }, { id: 2 }],
  *check({ flow, types }) {
    const suspects = types.mayBeRejected ? suspectsIn(types) : [];
    if (suspects.length === 0) return;
    const { samples, pairs } = trialOf(suspects, types.samples);
    const { rejected } = new FlowTypes(flow, samples);
    const reported = new Set<string>();
    for (const [index, { read, presence, lacking, name }] of suspects.entries()) {
      const { whole = NOWHERE, lacking: without = NOWHERE } = pairs[index] ?? {};
      if (rejected & whole || !(rejected & without) || reported.has(name)) continue;
      reported.add(name);
      const { event, present, of, counted } = presence;
      const noun = read.field.origins?.[0]?.list
        ? 'items'
        : /[.[]/.test(name)
          ? 'objects that could hold it'
          : 'payloads';
      const where = [
        ...(event !== undefined && types.samples.events.size > 1 ? [` of ${code(event)}`] : []),
        ...(counted & types.samples.pooled ? [` in ${PROFILE_FILE}`] : []),
      ].join('');
      yield {
        span: read.scalar.toFile(read.span),
        message: `The flow rejects a payload without ${code(name)}, which is optional: ${number(of - present)} of ${number(of)} ${noun}${where} lack it.`,
        related: relatedTo(read.field, ['absent'], lacking, types),
      };
    }
  },
};

/** Each optional field that the flow reads, for each event type, at the first place that tests it. */
function suspectsIn(types: FlowTypes): Suspect[] {
  const { samples, mayBeRejected } = types;
  const reads = new Map<string, Read>();
  const byName = [...types.transforms].flatMap(([transform, typing]) => readsByName(transform, typing));
  for (const read of [...soundReads(types), ...byName]) {
    const [origin] = read.field.origins ?? [];
    const name = read.field.absent && origin ? nameInPayload(origin) : undefined;
    if (name !== undefined && (!reads.has(name) || (read.isGuarded && !reads.get(name)?.isGuarded)))
      reads.set(name, read);
  }
  const suspects = [...reads].flatMap(([name, read]) => {
    const origins = read.field.origins ?? [];
    return presenceByEvent(origins, samples).flatMap((presence) => {
      const { present, of, counted, worlds } = presence;
      if (present === 0 || present === of || of < MIN_OBSERVATIONS) return [];
      const lacking = lackingIn(origins) & counted & mayBeRejected & ~samples.meantToFail;
      return isSent(lacking, samples) ? [{ name, worlds, read, presence, lacking }] : [];
    });
  });
  return suspects.slice(0, MAX_SUSPECTS);
}

function lackingIn(origins: readonly Observed[]): Worlds {
  return origins.reduce((worlds, origin) => worlds | origin.lacking, NOWHERE);
}

/** Whether these look like what a sender sends, and not like tests. A record or a request has a number. */
function isSent(worlds: Worlds, { sources, pooled }: Samples): boolean {
  const indexes = sourcesOf(worlds);
  const isCaptured = (index: number): boolean => /:\d+$/.test(sources[index]?.name ?? '');
  return (worlds & pooled) !== NOWHERE || indexes.length >= MIN_FILES || indexes.some(isCaptured);
}

const trials = new WeakMap<Samples, { key: string; trial: ReturnType<typeof samplesWithout> }>();

/** It is the same from edit to edit, so that only the expression that changed is typed again. */
function trialOf(suspects: readonly Suspect[], samples: Samples): ReturnType<typeof samplesWithout> {
  const key = JSON.stringify(suspects.map(({ name, presence }) => [name, presence.event]));
  const known = trials.get(samples);
  const trial = known?.key === key ? known.trial : samplesWithout(suspects, samples);
  trials.set(samples, { key, trial });
  return trial;
}
