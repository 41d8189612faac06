/** The texts that a flow's runs have followed: its own, those of its subflows, and expressions kept in files. */
import type { Content } from '../../data/content';
import type { Flow, Transform } from '../../flow/flow';
import type { RunReport, StepReport } from '../../flow/run/report';
import { child, wordOf } from '../../flow/yaml';
import { parseJsonata } from '../../jsonata/parse';
import { Scopes } from '../../jsonata/scopes';
import { pathOf, soleExpression } from '../../pebble/ast';
import { span, type Span } from '../../text/span';
import { ownStepOf } from '../steps';
import type { Formula } from './formula';
import { jsonataFormulas } from './jsonataFormula';
import type { Product } from './products';
import { templateFormulas } from './templateFormula';

/** A larger file holds data. */
const MAX_EXPRESSION_SIZE = 2 ** 18;

export class Sources {
  private readonly subflows = new Map<string, Flow>();
  private readonly files = new Map<string, string>();
  private readonly texts = new Set<string>();
  private words: Set<string> | undefined;

  constructor(readonly flow: Flow) {
    this.addTextsOf(flow);
  }

  addSubflow(flow: Flow): void {
    const name = `${flow.namespace}.${flow.id}`;
    if (!this.subflows.has(name)) this.addTextsOf(flow);
    this.subflows.set(name, flow);
  }

  addFile(path: string, content: Content | string): void {
    if (this.files.has(path) || (typeof content !== 'string' && content.size() > MAX_EXPRESSION_SIZE)) return;
    const text = typeof content === 'string' ? content : [...content.chunks()].join('');
    this.files.set(path, text);
    this.addText(text);
  }

  /** Whether a key occurs in a template or an expression, in whatever language, as all do that are read by name. */
  names(key: string): boolean {
    if (!/^[\p{L}\d_]+$/u.test(key)) return [...this.texts].some((text) => text.includes(key));
    this.words ??= new Set([...this.texts].flatMap((text) => text.match(/[\p{L}\d_]+/gu) ?? []));
    return this.words.has(key);
  }

  /** A step of a subflow is marked at the task that calls it. */
  labelOf({ steps }: RunReport, step: StepReport | undefined): Span {
    const { flow } = this;
    const own = ownStepOf(steps, step);
    const { start, end } = (own && flow.task(own.id)?.label) ?? flow.node.entries[0]?.keyNode ?? flow.node;
    return span(start, end);
  }

  /** What may have made the value under some keys of a product. All places are in the flow's own text. */
  formulasOf(report: RunReport, { step, part }: Product, keys: readonly string[], list: string | undefined): Formula[] {
    const flow = step?.subflow === undefined ? this.flow : this.subflows.get(step.subflow);
    if (!flow) return [];
    const task = step && flow.task(step.id);
    const transform = task && flow.transformOf(task);
    const kept = transform && this.keptExpressionOf(flow, transform);
    const tree = kept === undefined ? transform?.tree : parseJsonata(kept);
    const toFile = (range: Span): Span =>
      transform?.scalar.toFile(kept === undefined ? range : span(0, transform.scalar.value.trimEnd().length)) ?? range;
    const formulas = tree
      ? jsonataFormulas({ tree, scopes: Scopes.of(tree), toFile }, keys, list)
      : templateFormulas(flow, task, part, keys.at(-1), list !== undefined);
    if (step?.subflow === undefined) return formulas;
    const call = this.labelOf(report, step);
    return formulas.map((one) => ({ ...one, span: call, reads: one.reads.map((read) => ({ ...read, span: call })) }));
  }

  /** The text of an expression that is `{{ read('…') }}` or `{{ vars.… }}`. */
  private keptExpressionOf(flow: Flow, { template }: Transform): string | undefined {
    const expression = soleExpression(template);
    const [root, name = ''] = (expression && pathOf(expression)) ?? [];
    if (root === 'vars') return wordOf(child(child(flow.node, 'variables'), name));
    const path = expression?.kind === 'call' && expression.name.text === 'read' ? expression.args[0]?.value : undefined;
    if (path?.kind !== 'literal' || typeof path.value !== 'string') return undefined;
    return this.files.get(path.value.replace(/^\//, ''));
  }

  private addTextsOf(flow: Flow): void {
    for (const { scalar } of [...flow.templates, ...flow.transforms]) this.addText(scalar.value);
    for (const transform of flow.transforms) this.addText(this.keptExpressionOf(flow, transform) ?? '');
  }

  private addText(text: string): void {
    this.texts.add(text);
    this.words = undefined;
  }
}
