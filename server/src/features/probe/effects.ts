/** Follows one piece of damage through the products of a run, and tells a copy and a default from a wrong value. */
import { printJson } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { isNumeric, type Value } from '../../data/value';

import type { RunReport, StepReport } from '../../flow/run/report';
import { printed } from '../../pebble/render';
import type { Span } from '../../text/span';
import { isResizing, LONG_ID } from './changes';
import { differencesOf, isSame, type Difference } from './differences';
import type { Formula, FormulaRead } from './formula';

import type { Product } from './products';
import type { ChangeName } from './report';
import { typeOf } from './reshape';
import type { Sources } from './sources';
import { isContainer, keysOf, spotsIn, type Spot } from './spots';
import { templateFormulas } from './templateFormula';

export interface Injury {
  /** In a file of records, it starts at the record. */
  readonly spot: Spot;
  readonly change: ChangeName;
  readonly before: Value;
  readonly after: Value | undefined;
}

/** `copied`: it only shows the damage. `handled`: the flow allows for it. `garbled`: JSON that is no longer that. */
type Status = 'copied' | 'handled' | 'garbled' | 'reshaped' | 'wrong';
const GRAVITY: readonly Status[] = ['copied', 'handled', 'reshaped', 'wrong', 'garbled'];

const VERDICT_KEY = /valid|error|missing|problem|^(?:is_?)?(?:ok|complete|accepted|rejected)$/i;

interface Judgement {
  readonly status: Status;
  /** Where it first went wrong, if that is in this flow's text. */
  readonly span?: Span;
}

export interface Effect extends Difference, Judgement {
  readonly product: Product;
}

export class Effects {
  readonly all: Effect[] = [];
  /** What the damage has reached so far, by key. */
  private readonly reached = new Map<string, Difference & Judgement>();

  constructor(
    private readonly sources: Sources,
    private readonly report: RunReport,
    private readonly injury: Injury,
  ) {
    const key = keysOf(injury.spot).at(-1);
    if (key !== undefined) this.reached.set(key, { ...injury, status: 'copied' });
  }

  /** The key of the list whose item is damaged, if one is. The payload's own is empty. */
  private get list(): string | undefined {
    const { spot } = this.injury;
    const index = spot.findLastIndex((step) => typeof step === 'number');
    return index < 0 ? undefined : (keysOf(spot.slice(0, index)).at(-1) ?? '');
  }

  /** Products are added in the order of the run. */
  add(was: Product, product: Product): void {
    if (was.text === product.text) return;
    const effects = differencesOf(was.value(), product.value()).map((difference) => ({
      ...difference,
      ...this.judge(difference, product),
      product,
    }));
    this.all.push(...effects);
    // No step reads what a request has sent.
    if (product.step?.request) return;
    const resultKey = product.step?.resultKey ?? 'value';
    for (const effect of effects) this.reached.set(keysOf(effect.spot).at(-1) ?? resultKey, effect);
  }

  /** The `{{ }}` of a step that puts the damaged value into its text, unescaped. */
  printIn(step: StepReport | undefined, part: Product['part'] = 'result'): Span | undefined {
    const { flow } = this.sources;
    const isEscaped = ({ span }: Formula): boolean => /\b(?:toJ|j)son\b/.test(flow.text.slice(span.start, span.end));
    if (step?.subflow !== undefined) return undefined;
    const formulas = this.touched(templateFormulas(flow, step && flow.task(step.id), part, undefined));
    return (formulas.find((formula) => !isEscaped(formula)) ?? formulas[0])?.span;
  }

  private judge(difference: Difference, product: Product): Judgement {
    const { spot, before, after } = difference;
    const key = keysOf(spot).at(-1);
    const passedOn = this.all.findLast(
      (earlier) =>
        keysOf(earlier.spot).at(-1) === key && isSame(earlier.before, before) && isSame(earlier.after, after),
    );
    if (passedOn) return { status: passedOn.status, span: passedOn.span };
    if (isVerdict(difference)) return { status: 'handled' };
    if (isContainer(before) && typeof after === 'string' && isGarbled(after, before, spot, product))
      return { status: 'garbled', span: this.printIn(product.step, product.part) };
    const formulas = this.sources.formulasOf(this.report, product, keysOf(spot), this.list);
    const touched = this.touched(formulas);
    const judgements = (touched.length > 0 ? touched : [formulas[0]]).map((formula) =>
      this.through(formula, difference),
    );
    return judgements.reduce((worst, one) =>
      GRAVITY.indexOf(one.status) > GRAVITY.indexOf(worst.status) ? one : worst,
    );
  }

  /** Those that read what the damage has reached. Of two that read an `id`, the one with more of its path is first. */
  private touched(formulas: readonly Formula[]): Formula[] {
    const known = new Set([this.injury, ...this.all].flatMap(({ spot }) => keysOf(spot)));
    const fitOf = ({ reads }: Formula): number => new Set(reads.flatMap(({ key }) => (known.has(key) ? key : []))).size;
    return formulas
      .filter(({ reads }) => reads.some(({ key }) => this.reached.has(key)))
      .sort((a, b) => fitOf(b) - fitOf(a));
  }

  private through(formula: Formula | undefined, difference: Difference): Judgement {
    const { before, after } = difference;
    const { change } = this.injury;
    const reads = (status: Status): FormulaRead[] =>
      formula?.reads.filter(({ key }) => this.reached.get(key)?.status === status) ?? [];
    const sourceOf = ({ key }: FormulaRead): (Difference & Judgement) | undefined => this.reached.get(key);
    const inherited = [...reads('wrong'), ...reads('reshaped')].find(
      (read) => !read.isGuarded || sourceOf(read)?.after !== undefined,
    );
    const source = inherited && sourceOf(inherited);
    if (source) return { status: source.status, span: source.span };

    const damaged = [...reads('copied'), ...reads('wrong'), ...reads('reshaped')];
    const wrong: Judgement = { status: 'wrong', span: damaged[0]?.span ?? formula?.span };
    const reshaped: Judgement = { status: 'reshaped', span: formula?.span };
    if (change === 'quoted') return { status: 'copied' };
    if (change === 'long-id') return isRounded(after) ? wrong : { status: 'copied' };
    const isGone = after === undefined || after === '';
    if (Array.isArray(before) && !Array.isArray(after) && !isGone) return reshaped;
    // `??` lets null through, and `&` then spells it out.
    if (change === 'null' && hasNull(after) && !hasNull(before) && after !== 'null') return wrong;
    if (damaged.length > 0 ? damaged.some(({ isGuarded }) => isGuarded) : reads('handled').length > 0)
      return { status: 'handled' };
    if (isResizing(change)) {
      const isMade = Array.isArray(before) ? !this.wasInPayload(before) : change === 'empty' && formula?.kind === 'sum';
      return isGone && isMade ? reshaped : { status: 'copied' };
    }
    const isCopy = damaged.some((read) => isAlike(sourceOf(read)?.before, before));
    if (!this.isComputed(difference, formula, damaged.length > 0, isCopy)) return { status: 'copied' };
    return change === 'as-text' && !isGone && typeOf(before) !== typeOf(after) ? reshaped : wrong;
  }

  /** Whether a value that has changed is more than the damaged one, as it was or in another form. */
  private isComputed(
    { before, after }: Difference,
    formula: Formula | undefined,
    readsDamage: boolean,
    isCopy: boolean,
  ): boolean {
    const calculates = formula?.kind === 'sum' || formula?.kind === 'arithmetic';
    if (before === undefined || formula?.kind === 'copy') return false;
    if (Array.isArray(before) && Array.isArray(after)) {
      const isItemDropped = after.length < before.length && this.list !== undefined;
      return isItemDropped && readsDamage && (calculates || before.some(isContainer));
    }
    if (isContainer(before)) return false;
    if (after === undefined || after === '') return calculates;
    if (!calculates && (isCopy || isAlike(before, this.injury.before) || isAlike(before, after))) return false;
    const { after: text } = this.injury;
    if (typeof text === 'string' && typeof before === 'string' && printed(after).includes(text)) return false;
    // A hash of the whole payload or a random id changes too, and reads no field by name.
    return readsDamage || (isNumeric(before) && isNumeric(after));
  }

  private wasInPayload(list: Value): boolean {
    return [...spotsIn(this.injury.before)].some(([spot, value]) => spot.length > 0 && isSame(value, list));
  }
}

/** Whether a flow says here what it makes of the payload, however it works that out. */
function isVerdict({ spot, before, after }: Difference): boolean {
  return typeof before === 'boolean' && typeof after === 'boolean' && VERDICT_KEY.test(keysOf(spot).at(-1) ?? '');
}

function isGarbled(text: string, before: Value, spot: Spot, { part }: Product): boolean {
  const isWhole = part === 'body' && spot.length === 0;
  return isWhole ? text !== '' && tryReadJson(text) === undefined : text[0] === printJson(before, { limit: 1 })[0];
}

/** The same, but that one may be the other's text. */
function isAlike(a: Value | undefined, b: Value | undefined): boolean {
  const plain = (value: Value | undefined): Value | undefined =>
    typeof value === 'string' ? (tryReadJson(value) ?? value) : value;
  return a !== undefined && isSame(plain(a), plain(b));
}

function hasNull(value: Value | undefined): boolean {
  return typeof value === 'string' && value.includes('null');
}

/** A double keeps the first 15 digits, in whatever notation. */
function isRounded(value: Value | undefined): boolean {
  const [text, digits] = [printed(value ?? null).replaceAll('.', ''), String(LONG_ID)];
  return text.includes(digits.slice(0, 15)) && !text.includes(digits);
}
