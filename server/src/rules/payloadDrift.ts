import type { FlowTypes } from '../flow/types/flowTypes';
import { readsHurtBy } from '../flow/types/hurt';
import type { Drift } from '../payloads/drift/drift';
import { driftOfFixtures } from '../payloads/drift/ofFixtures';
import { ENTRIES, ITEMS } from '../payloads/profile/paths';
import { UNTYPED } from '../payloads/profile/profile';
import { PROFILE_FILE } from '../payloads/stored/format';
import type { Observed } from '../shape/observed';
import { shape, worldsOfKind } from '../shape/shape';
import { NOWHERE, sizeOf, type Worlds } from '../shape/worlds';
import { shapeOfObserved } from '../shape/fromObserved';
import { objectMemo } from '../text/memo';
import type { Samples } from '../payloads/samples';
import type { Rule } from './rule';
import { relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { soundReads } from './support/typed';

/** Fewer fixtures than this that the flow rejects were written to be rejected. */
const MIN_REJECTED = 3;

interface Shown {
  readonly drift: Drift;
  /** The fixtures of its event type, and those of them that show it. */
  readonly fixtures: Worlds;
  readonly witnesses: Worlds;
  readonly place: Observed | undefined;
}

export const payloadDrift: Rule = {
  name: 'payload-drift',
  severity: 'warning',
  explanation: `The fixtures differ from the stored \`_profile.json\` at a field that is read here. The field is gone, is more often absent,
has another type or has a new value; a new field, a new event type and a shift in shares are notes. Mend the flow if it needs that, and
then [save the profile](../drift.md) again.

Fixtures that are meant to fail do not count, and neither do one or two that the flow rejects.`,
  example: transformTask('{ "state": $uppercase(status) }'),
  profiled: [{ status: 'paid' }],
  payloads: [{ status: 'disputed' }],
  *check({ types }) {
    if (!types.samples.profile) return;
    const sound = new Set(soundReads(types));
    for (const one of shownIn(types.samples)) {
      const { drift, fixtures, witnesses, place } = one;
      if (drift.kind === 'event-added' ? drift.event === UNTYPED : !place || isDeliberate(one, types)) continue;
      const isNote = ['field-added', 'event-added', 'distribution-changed'].includes(drift.kind);
      const event =
        types.samples.events.size > 1 && drift.event !== UNTYPED && drift.kind !== 'event-added'
          ? ` of ${drift.event}`
          : '';
      const marked = new Set<unknown>();
      // The profile's payloads stand in for fixtures that lack what holds the field by the time it is read.
      for (const read of readsHurtBy(
        drift,
        fixtures | (types.samples.events.get(drift.event) ?? types.samples.pooled),
        types,
      )) {
        const span = read.scalar.toFile(read.span);
        if (!sound.has(read) || marked.has(span.start)) continue;
        marked.add(span.start);
        const kinds = drift.shownBy && [drift.shownBy];
        yield {
          span,
          severity: isNote ? 'info' : 'warning',
          message: `The fixtures${event} drift from ${PROFILE_FILE}. ${drift.message}`,
          related: relatedTo(
            shape({ origins: place && [place] }),
            kinds,
            witnesses,
            types,
            drift.values && 'Here is a new value.',
          ),
        };
      }
    }
  },
};

/** It does not depend on the flow, so an edit to that leaves it alone. */
const shownIn = objectMemo((samples: Samples): readonly Shown[] => {
  const { payload } = samples;
  return driftOfFixtures(samples).map((drift) => {
    const { fixtures } = drift;
    const place = drift.path.reduce<Observed | undefined>(
      (above, step) => (step === ITEMS ? above?.item : step === ENTRIES ? undefined : above?.fields.get(step)),
      payload.origins?.[0],
    );
    const showing =
      drift.values?.reduce((all, value) => all | (place?.literals.get(value)?.worlds ?? NOWHERE), NOWHERE) ??
      (place && drift.shownBy ? worldsOfKind(shapeOfObserved(place), drift.shownBy) : fixtures);
    return { drift, fixtures, witnesses: fixtures & showing, place };
  });
});

function isDeliberate({ fixtures, witnesses }: Shown, { rejected }: FlowTypes): boolean {
  return witnesses !== fixtures && !(witnesses & ~rejected) && sizeOf(witnesses) < MIN_REJECTED;
}
