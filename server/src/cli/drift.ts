import { basename, dirname } from 'node:path';
import { compare, storedNameOf } from '../payloads/drift/compare';
import type { Drift } from '../payloads/drift/drift';
import { FOLDER } from '../payloads/eventSettings';
import { printPath } from '../payloads/profile/paths';
import { UNTYPED, type Profile } from '../payloads/profile/profile';
import { OBSERVATIONS_TO_PROVE } from '../payloads/profile/verdict';
import { isLabelOf } from '../shape/compare';
import type { Captures } from '../workspace/captures/captureFiles';
import { count } from '../text/words';
import { isStoredProfile } from '../workspace/captures/storedProfiles';
import { inputOf, profileOf } from './captures';
import type { FlowLines, HurtLine } from './driftLines';
import type { EventOptions } from './eventOptions';
import { loadProfile } from './storedProfile';
import { codeFrame, inert, paint, placeOf, shownPath } from './terminal';

/** The lines that are shown with their text. */
const MAX_FRAMES = 3;
const MAX_FAINT = 5;

export interface DriftOptions extends EventOptions {
  readonly format: 'text' | 'json';
  readonly flow?: string;
}

interface Traced extends Drift {
  readonly affects: readonly HurtLine[];
}

/** Gives the exit status. */
export async function reportDrift(
  profilePath: string,
  paths: readonly string[],
  options: DriftOptions,
): Promise<number> {
  const stored = loadProfile(profilePath);
  const input = await inputOf(paths);
  const flowPath = options.flow ?? input.flow?.source.path;
  const flow = flowPath === undefined ? undefined : (await import('./driftLines')).flowLinesOf(flowPath, stored);
  const later = paths.length === 1 ? paths.find(isStoredProfile) : undefined;
  const captures = options.eventType === undefined ? foldersAsIn(stored, input.captures) : input.captures;
  const current = later
    ? loadProfile(later)
    : profileOf({ ...input, captures }, options, { settings: stored.settings, named: stored.events });
  const { drifts: found, faint } = compare(stored, current, later ? 'stored' : 'whole');
  const drifts = found
    .map((drift) => ({ ...drift, affects: flow?.hurtBy(drift, storedNameOf(drift.event, stored, current)) ?? [] }))
    .sort((a, b) => Number(b.affects.length > 0) - Number(a.affects.length > 0));
  const text =
    options.format === 'json'
      ? inert(
          JSON.stringify(
            drifts.map((drift) => toRecord(drift, flow)),
            undefined,
            2,
          ),
        )
      : [
          ...drifts.map((drift) => describe(drift, flow)),
          ...describeFaint(faint),
          summary(drifts, stored, current, flow),
        ].join('\n\n');
  process.stdout.write(`${text}\n`);
  return drifts.length > 0 ? 1 : 0;
}

/** A folder names an event type if the profile has that one, or was made from such folders. Else it is just a day's. */
function foldersAsIn({ events }: Profile, captures: Captures): Captures {
  const isByFolder = [...events.values()].some(({ found }) => found.type.some(({ at }) => at.includes(FOLDER)));
  const known = (name: string | undefined): string | undefined =>
    name !== undefined && [...events.keys()].some((event) => isLabelOf(name, event) || event.startsWith(`${name}.`))
      ? name
      : undefined;
  const files = captures.files.map(({ subfolder, lastResort, ...file }) => ({
    ...file,
    subfolder: known(subfolder) ?? known(subfolder && basename(subfolder)) ?? (isByFolder ? subfolder : undefined),
    lastResort: known(basename(dirname(file.path))) ?? (isByFolder ? lastResort : undefined),
  }));
  return { ...captures, files };
}

function toRecord({ event, path, kind, message, affects }: Traced, flow: FlowLines | undefined): unknown {
  const file = flow && shownPath(flow.path);
  return { event, path: printPath(path), kind, message, affects: affects.map(({ line }) => ({ file, line })) };
}

function describe({ event, kind, message, affects }: Traced, flow: FlowLines | undefined): string {
  const tint = affects.length > 0 ? paint.red : paint.yellow;
  const head = tint(kind) + (event === UNTYPED ? '' : ` in ${paint.bold(inert(event).replace(/\s+/g, ' '))}`);
  const places = flow
    ? affects.flatMap(({ span }, index) => [
        `hurts ${placeOf(flow.path, flow.lines, span.start)}`,
        ...(index < MAX_FRAMES ? codeFrame(flow.lines, span, tint).split('\n') : []),
      ])
    : [];
  return [head, inert(message), ...places].join('\n  ');
}

function describeFaint(faint: readonly Drift[]): string[] {
  if (faint.length === 0) return [];
  const lines = faint
    .slice(0, MAX_FAINT)
    .map(({ event, message }) => inert(`${event === UNTYPED ? '' : `${event}: `}${message}`).replace(/\s+/g, ' '));
  if (faint.length > MAX_FAINT) lines.push(`and ${faint.length - MAX_FAINT} more`);
  return [['Too rare to tell from what the profile missed, so not counted:', ...lines].join('\n  ')];
}

function summary(drifts: readonly Traced[], stored: Profile, current: Profile, flow: FlowLines | undefined): string {
  const compared = new Set([...current.events.keys()].map((event) => storedNameOf(event, stored, current)));
  const [seen, unseen] = [true, false].map((isSeen) =>
    [...stored.events].filter(([name]) => compared.has(name) === isSeen),
  );
  const small = seen?.filter(([, event]) => event.count < OBSERVATIONS_TO_PROVE) ?? [];
  const hurting = drifts.filter(({ affects }) => affects.length > 0).length;
  const result = drifts.length === 0 ? 'No drift' : count(drifts.length, 'change');
  const hurt =
    flow && drifts.length > 0 ? `; ${hurting || 'none'} of them ${hurting > 1 ? 'hurt' : 'hurts'} the flow` : '';
  const leftOut = [
    ...(current.duplicates > 0 ? [count(current.duplicates, 'duplicate')] : []),
    ...(current.bad > 0 ? [count(current.bad, 'bad record')] : []),
  ];
  const names = (events: typeof small): string => {
    const typed = events.map(([name]) => name).filter((name) => name !== UNTYPED);
    return typed.length > 4 ? count(typed.length, 'event type') : inert(typed.join(', '));
  };
  return [
    `${result} in ${count(current.deliveries, 'payload')}, against a profile of ${count(stored.deliveries, 'payload')}${hurt}.`,
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(' and ')}.`] : []),
    ...(unseen?.length
      ? [`Not in these captures, so not compared: ${names(unseen) || 'payloads without an event type'}.`]
      : []),
    ...(small.length > 0
      ? [
          `The profile has under ${OBSERVATIONS_TO_PROVE} payloads${names(small) && ` of ${names(small)}`}, so a rare change can go unreported.`,
        ]
      : []),
  ].join('\n');
}
