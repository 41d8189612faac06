/** The places in a flow that read each field of a profile. */
import type { Flow } from '../../flow/flow';
import { FlowTypes } from '../../flow/types/flowTypes';
import { readsOfField } from '../../flow/types/hurt';
import type { Profile } from '../../payloads/profile/profile';
import { SampleCollector } from '../../payloads/samples';
import { worldsOf } from '../../shape/worlds';
import type { Span } from '../../text/span';

/** For an event type and then a field's name, it gives spans of the file, in order. */
export type Readers = (event: string) => (name: string) => Span[];

/** The flow is typed from the profile, so a branch that an event type cannot reach reads none of its fields. */
export function readersOf(flow: Flow, profile: Profile): Readers {
  const collector = new SampleCollector();
  collector.setProfile(profile);
  const { samples } = collector;
  const types = FlowTypes.of(flow, samples);
  return (event) => {
    const payloads = worldsOf(samples.sources.flatMap((one, index) => (one?.stored?.event === event ? [index] : [])));
    return (name) =>
      readsOfField(name, payloads, types)
        .map(({ scalar, span }) => scalar.toFile(span))
        .sort((a, b) => a.start - b.start);
  };
}
