/** A replay in words, for the terminal and the editor, and its JSON form. The texts are not escaped. */
import type { Location } from '../../payloads/profile/profile';
import { code, count, number } from '../../text/words';
import { deliveriesIn } from '../deliveries';
import { OUTCOMES, type OutcomeKind } from '../outcome';
import { MISSTEPS, type Effect, type Ending, type Forwarded, type Misstep, type Replay } from './replay';

const OUTCOME_WORDS: Record<OutcomeKind, string> = {
  forwarded: 'forwarded',
  succeeded: 'ended without forwarding',
  rejected: 'rejected',
  filtered: 'filtered by the trigger',
  failed: 'failed',
  incomplete: 'incomplete',
};
const EFFECT_WORDS: Record<Effect['kind'], string> = {
  forwards: 'sends for',
  notifies: 'notifies of',
  unsimulated: 'is not simulated, and is reached by',
};
const MISSTEP_WORDS: Record<Misstep, (total: number) => string> = {
  twice: (total) => `${number(total)} forwarded twice`,
  outOfOrder: (total) => `${number(total)} forwarded out of order, after a newer one`,
  stale: (total) => `${number(total)} of those after a newer one about the same entity`,
  updatesBeforeCreate: (total) => `${count(total, 'update')} forwarded before ${total === 1 ? 'its' : 'their'} create`,
};

export interface ReplayLine {
  readonly text: string;
  readonly tone: 'good' | 'bad' | 'plain';
  /** The first few deliveries that it is about. */
  readonly examples: readonly (Location & { readonly text: string; readonly after?: Location })[];
}

export interface ReplayReport {
  /** Such as "12 deliveries: 11 forwarded, 1 rejected". */
  readonly summary: string;
  readonly lines: readonly ReplayLine[];
  readonly notes: readonly string[];
}

export function replayReportOf(replay: Replay): ReplayReport {
  const { runs, duplicates, outcomes, missteps, judged, examples, endings, effects, notes } = replay;
  const parts = OUTCOMES.filter((kind) => outcomes[kind] > 0 || kind === 'forwarded');
  const found = MISSTEPS.filter((kind) => missteps[kind] > 0).map((kind): ReplayLine => ({
    text: MISSTEP_WORDS[kind](missteps[kind]),
    tone: 'bad',
    examples: examples[kind].map((one) => ({ ...one, text: describeForwarded(kind, one) })),
  }));
  const repeats = duplicates > 0 ? `, of ${count(duplicates, 'duplicate')}` : ': no duplicate arrived';
  const cleared = [
    ...(missteps.twice === 0 && judged.byId > 0 ? [`Nothing forwarded twice${repeats}`] : []),
    ...(missteps.outOfOrder === 0 && judged.byTime > 1 ? ['Nothing forwarded after a newer one'] : []),
  ];
  return {
    summary: `${deliveriesIn(runs)}: ${parts.map((kind) => `${number(outcomes[kind])} ${OUTCOME_WORDS[kind]}`).join(', ')}`,
    lines: [
      ...found,
      ...cleared.map((text): ReplayLine => ({ text, tone: 'good', examples: [] })),
      ...effects.map(effectLine),
      ...endings.map(endingLine),
    ],
    notes,
  };
}

/** For `JSON.stringify`. `shown` gives the name of a file. */
export function replayRecordOf(replay: Replay, shown: (path: string) => string): object {
  const { runs, outcomes, missteps, examples, endings, effects, notes } = replay;
  const placeOf = ({ path, line }: Location): object => ({ file: shown(path), line });
  const recordOf = ({ path, line, after, ...facts }: Forwarded): object => ({
    ...placeOf({ path, line }),
    ...facts,
    after: after && placeOf(after),
  });
  return {
    runs,
    ...outcomes,
    ...missteps,
    examples: Object.fromEntries(MISSTEPS.map((kind) => [kind, examples[kind].map(recordOf)])),
    steps: effects,
    notForwarded: endings.map(({ first, ...ending }) => ({ ...ending, first: placeOf(first) })),
    notes,
  };
}

function describeForwarded(kind: Misstep, { event, deliveryId, entityId }: Forwarded): string {
  const [label, id] = kind === 'twice' ? ['delivery', deliveryId] : ['entity', entityId];
  return [event && code(event), id && `${label} ${code(id)}`].filter(Boolean).join(', ');
}

function effectLine({ step, kind, count: total, twice }: Effect): ReplayLine {
  const repeats = twice > 0 ? `, ${number(twice)} of them a second time` : '';
  const text = `${code(step)} ${EFFECT_WORDS[kind]} ${deliveriesIn(total)}${repeats}`;
  return { text, tone: 'plain', examples: [] };
}

function endingLine({ outcome, step, count: total, reason = '', first }: Ending): ReplayLine {
  return {
    text: `${number(total)} ${OUTCOME_WORDS[outcome]}${step === undefined ? '' : ` at ${code(step)}`}`,
    tone: outcome === 'failed' ? 'bad' : 'plain',
    examples: [{ ...first, text: reason }],
  };
}
