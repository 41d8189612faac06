/** The lines of a flow's file that a drift hurts. Without a flow, `drift` loads none of this. */
import { payloadRouteOf } from '../flow/payloadRoute';
import { FlowTypes } from '../flow/types/flowTypes';
import { readsHurtBy } from '../flow/types/hurt';
import { diagnose } from '../features/diagnostics';
import type { Drift } from '../payloads/drift/drift';
import type { Profile } from '../payloads/profile/profile';
import { NO_SAMPLES, SampleCollector } from '../payloads/samples';
import { worldsOf } from '../shape/worlds';
import { Lines } from '../text/lines';
import type { Span } from '../text/span';
import { DEFAULT_SETTINGS } from '../workspace/settings';
import { chooseFlow, readSource, workspaceFor } from './sources';
import { placeOf, shownPath, tell } from './terminal';

export interface HurtLine {
  /** From 1. */
  readonly line: number;
  /** The first read in it. */
  readonly span: Span;
}

export interface FlowLines {
  readonly path: string;
  readonly lines: Lines;
  /** `event` is the stored profile's name for the drift's event type. */
  hurtBy(drift: Drift, event: string | undefined): HurtLine[];
}

/** All flows in the file are typed from the profile alone, which shows what they were written for. */
export function flowLinesOf(given: string, profile: Profile): FlowLines {
  const source = readSource(given, workspaceFor([given], DEFAULT_SETTINGS));
  const { path, file } = source;
  // It says why a file is no flow.
  if (file.flows.length === 0) chooseFlow(source, {});
  const lines = new Lines(file.text);
  const broken = diagnose(file, { samplesOf: () => NO_SAMPLES }).find(({ rule }) => rule.endsWith('-syntax'));
  if (broken)
    process.stderr.write(
      `warning: ${placeOf(path, lines, broken.span.start)}: a syntax error may hide lines that are hurt.\n`,
    );
  if (!file.flows.some((flow) => payloadRouteOf(flow)))
    tell(`warning: ${shownPath(path)} takes no payload, so none of its lines can be hurt.`);

  const collector = new SampleCollector();
  collector.setProfile(profile);
  const { samples } = collector;
  const typed = file.flows.map((flow) => FlowTypes.of(flow, samples));
  return {
    path,
    lines,
    hurtBy(drift, event) {
      const payloads = worldsOf(samples.sources.flatMap((one, index) => (one?.stored?.event === event ? [index] : [])));
      const spans = typed
        .flatMap((types) => readsHurtBy(drift, payloads, types))
        .map(({ scalar, span }) => scalar.toFile(span))
        .sort((a, b) => a.start - b.start);
      return spans
        .map((span) => ({ line: lines.positionAt(span.start).line + 1, span }))
        .filter(({ line }, index, all) => line !== all[index - 1]?.line);
    },
  };
}
