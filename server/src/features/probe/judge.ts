/** Compares the run on a damaged payload with the run on the sound one. */
import { summarize } from '../../data/print';
import { kindOf, type Value } from '../../data/value';
import type { StepReport } from '../../flow/run/report';
import type { Span } from '../../text/span';
import { abbreviate, code, count } from '../../text/words';
import { nameOf } from '../steps';
import { isResizing, LONG_ID } from './changes';
import { Effects, type Effect, type Injury } from './effects';
import { isAccepted, type Observed, type Product } from './products';
import type { FindingKind, Verdict } from './report';
import type { Sources } from './sources';
import { fieldAt, keysOf } from './spots';

const UNESCAPED = 'The text goes into JSON unescaped, and breaks it. `| toJson` escapes it.';

export interface Harm {
  readonly kind: FindingKind;
  readonly step: string;
  readonly span: Span;
  /** What happens, to follow "When `x` is missing,". */
  readonly words: string;
  /** Of the harms with one cause, the highest is shown. */
  readonly rank: number;
}

export interface Ruling {
  readonly verdict: Verdict;
  readonly harms: readonly Harm[];
  /** Whether the run differs at all. */
  readonly isFelt: boolean;
}

export function judge(sources: Sources, sound: Observed, damaged: Observed, injury: Injury): Ruling {
  if (sound.digest === damaged.digest) return { verdict: 'tolerated', harms: [], isFelt: false };
  const effects = new Effects(sources, damaged.report, injury);
  const counterparts = new Map(sound.products.map((product) => [product.key, product]));
  const [roundsBefore, rounds] = [roundsIn(sound), roundsIn(damaged)];
  for (const product of damaged.products) {
    const was = counterparts.get(product.key);
    // Where a loop has lost a round, the others may have moved up.
    if (was && roundsBefore.get(stepOf(was)) === rounds.get(stepOf(was))) effects.add(was, product);
  }
  // A result that takes another way through the flow has been set aside, not passed on.
  const isPassedOn = ({ isForwarded, step }: Product): boolean =>
    isForwarded && (step?.request !== undefined || sound.route === damaged.route);
  // A message for people may say anything, but it has to arrive.
  const forwarded = effects.all.filter(
    ({ product, status }) => isPassedOn(product) || (status === 'garbled' && product.part === 'body'),
  );
  const harms = [...crashesOf(sources, damaged, effects, injury), ...harmsIn(sources, damaged, forwarded, injury)];
  return { verdict: harms[0]?.kind ?? harmlessVerdict(sound, damaged, injury), harms, isFelt: true };
}

function stepOf({ step }: Product): string {
  return step ? nameOf(step) : 'outputs';
}

function roundsIn({ products }: Observed): Map<string, number> {
  const rounds = new Map<string, number>();
  for (const name of products.map(stepOf)) rounds.set(name, (rounds.get(name) ?? 0) + 1);
  return rounds;
}

function harmlessVerdict(sound: Observed, damaged: Observed, { change }: Injury): Verdict {
  if (!isAccepted(damaged.outcome)) return 'rejected';
  if (damaged.outcome.kind === 'incomplete' && sound.route !== damaged.route) return 'unknown';
  // For a record that its filter turns away, a transform writes null.
  const deliveriesOf = ({ products }: Observed): string[] =>
    products
      .filter(({ isForwarded }) => isForwarded)
      .flatMap((one) => (one.step?.records?.first ?? ['']).flatMap((record) => (record === 'null' ? [] : stepOf(one))));
  const [before, after] = [deliveriesOf(sound), deliveriesOf(damaged)];
  const isSetAside = after.length < before.length || before.some((name) => !after.includes(name));
  return isSetAside && !isResizing(change) ? 'rejected' : 'tolerated';
}

function crashesOf(sources: Sources, damaged: Observed, effects: Effects, { change }: Injury): Harm[] {
  const { report, outcome } = damaged;
  const sent = outcome.forwarded.filter(({ error }) => error === undefined);
  const harm = (step: string, where: Span, cause: string, earlier: StepReport | undefined): Harm => {
    const late = earlier ? `, after ${code(nameOf(earlier))} has sent its request` : '';
    const words = `${code(step)} fails${late}: ${abbreviate(cause, 300).replace(/(?<![.?…])$/, '.')}`;
    return { kind: 'crash', step, span: where, words, rank: 0 };
  };
  // An input that Kestra refuses has no mark. That is a rejection, as are `$error` and `$assert`.
  if (outcome.kind === 'failed' && !outcome.step && report.mark && !report.mark.isDeliberate)
    return [harm(report.steps.length > 0 ? 'outputs' : 'inputs', report.mark.span, report.mark.message, sent[0])];
  return outcome.crashes
    .filter(({ mark }) => !mark?.isDeliberate)
    .map((step) => {
      const isUnparsed = /is not JSON/.test(step.summary);
      const print = isUnparsed ? effects.printIn(step) : undefined;
      const cause = print && change === 'quoted' ? UNESCAPED : step.summary;
      const earlier = sent.find((one) => report.steps.indexOf(one) < report.steps.indexOf(step));
      return harm(nameOf(step), print ?? step.mark?.span ?? sources.labelOf(damaged.report, step), cause, earlier);
    });
}

function harmsIn(sources: Sources, damaged: Observed, forwarded: readonly Effect[], { change }: Injury): Harm[] {
  const harm = (kind: FindingKind, effect: Effect, words: string, rank: number): Harm => ({
    kind,
    step: stepOf(effect.product),
    span: effect.span ?? sources.labelOf(damaged.report, effect.product.step),
    words: `${subjectOf(effect.product)} ${words}.`,
    rank,
  });
  // A flag such as `valid` that turns tells the receiver that something is lacking.
  const isFlagged = forwarded.some(({ status, after }) => status === 'handled' && typeof after === 'boolean');
  const wrong = isFlagged ? [] : forwarded.filter(({ status }) => status === 'wrong');
  const telling = wrong.find(({ after }) => after !== undefined) ?? wrong[0];
  const byKey = new Map(wrong.toReversed().map((effect) => [keysOf(effect.spot).at(-1), whatOf(effect)]));
  byKey.delete(keysOf(telling?.spot ?? []).at(-1));
  const others = [...byKey.values()].reverse();
  const besides =
    others.length > 0 ? `; ${others.slice(0, 3).join(', ')} ${others.length > 1 ? 'change' : 'changes'} too` : '';
  const silent = telling
    ? [
        harm(
          'silent',
          telling,
          valueWords(change === 'long-id' ? { ...telling, before: LONG_ID } : telling) + besides,
          Number(telling.after !== undefined),
        ),
      ]
    : [];
  const shapes = forwarded.flatMap((effect) => {
    if (effect.status === 'garbled') return [harm('shape', effect, `${whatOf(effect)} that is not JSON`, 0)];
    return effect.status === 'reshaped'
      ? [harm('shape', effect, typeWords(effect), Number(change === 'one-item'))]
      : [];
  });
  return [...silent, ...shapes];
}

function subjectOf(product: Product): string {
  if (!product.step) return "the flow's outputs have";
  return `${code(stepOf(product))} ${product.step.request ? 'sends' : 'gives'}`;
}

function whatOf({ spot, product: { part } }: Effect): string {
  const inRecord = part === 'records' ? spot.slice(1) : spot;
  if (keysOf(inRecord).length === 0) return part === 'uri' ? 'the address' : part === 'body' ? 'a body' : 'a result';
  return `${part === 'headers' ? 'the header ' : part === 'query' ? 'the parameter ' : ''}${code(fieldAt(inRecord))}`;
}

function valueWords(effect: Effect): string {
  const { before, after } = effect;
  const shown = (value: Value | undefined): string =>
    Array.isArray(value) ? count(value.length, 'item') : summarize(value ?? null, 80);
  const what = whatOf(effect);
  if (after === undefined) return `${what.endsWith('`') ? `no ${what}` : 'nothing'} instead of ${shown(before)}`;
  const isNamed = what.endsWith('`');
  const start = isNamed
    ? `${what} ${Array.isArray(after) ? 'with' : 'as'} `
    : effect.product.part === 'uri'
      ? 'to '
      : '';
  return `${start}${shown(after)} instead of ${shown(before)}`;
}

function typeWords(effect: Effect): string {
  const { before = null, after } = effect;
  const what = whatOf(effect);
  const isNamed = what.endsWith('`');
  if (after === undefined || after === '') return `${isNamed ? `no ${what}` : 'nothing'} instead of ${kindOf(before)}`;
  return `${isNamed ? `${what} as ` : ''}${kindOf(after)} instead of ${kindOf(before)}`;
}
