import { printJson } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import type { Value, ValueMap } from '../../data/value';
import { PebbleError } from '../../pebble/errors';
import type { Environment } from '../../pebble/library/builtin';
import { parseTemplate } from '../../pebble/parse';
import { decidingOn, placeholdersIn, requireKnownJson } from '../../pebble/placeholders';
import { printed, render, type Rendered } from '../../pebble/render';
import type { ScalarText } from '../../text/scalar';
import { textOf } from '../../text/span';
import { valueOf, type YamlNode } from '../yaml';
import { attempted, StepFailure } from './failure';
import type { Observation } from './report';

const MAX_OBSERVED_TEXT = 2000;

/** Renders the properties of a task the way Kestra does for each type of property. */
export class Properties {
  constructor(
    readonly environment: Environment,
    private readonly observations?: Observation[],
  ) {}

  /** A map or list is turned into JSON first, and that text is rendered. */
  async text(node: YamlNode): Promise<string> {
    return (await this.rendered(node)).text;
  }

  /** Text that decides which way the flow takes. */
  async choice(node: YamlNode): Promise<string> {
    const text = await this.text(node);
    for (const caveat of decidingOn(placeholdersIn(text))) this.environment.caveat?.(caveat);
    return text;
  }

  rendered(node: YamlNode): Promise<Rendered> {
    const scalar = node.kind === 'scalar' && typeof node.value === 'string' ? node.text : undefined;
    return this.render(printed(valueOf(node)), node, scalar);
  }

  /** Keys and text are rendered one by one and stay text. One template for the whole map is read as JSON. */
  async map(node: YamlNode): Promise<ValueMap> {
    const text = node.kind === 'map' ? undefined : await this.text(node);
    const value = text === undefined ? await this.leaves(node) : tryReadJson(text, { ignoreRest: true });
    if (value instanceof Map) return value;
    requireKnownJson(text ?? '');
    throw StepFailure.at(node, 'This property must be a map, or a template that prints one.');
  }

  /** One `{{ }}` alone keeps the type of its value. Text around a map or list is read as JSON, if it is that. */
  async typed(node: YamlNode): Promise<Value> {
    const { text, prints } = await this.rendered(node);
    const parsed = tryReadJson(text, { ignoreRest: true });
    if (parsed === undefined || typeof parsed === 'string') return text;
    const source = printed(valueOf(node));
    for (const statement of parseTemplate(source, this.environment.version).body) {
      if (statement.kind !== 'print') continue;
      // In a list, a value prints with the quotes that tell text from the rest.
      const probe = await attempted(this.again(`{{ [${textOf(source, statement.value)}] }}`, node));
      const isAlone = prints.length === 1 && prints[0]?.text === text;
      if (typeof probe === 'string' && (isAlone ? /^\[[^"]/ : /^\[[[{]/).test(probe)) return parsed;
    }
    return text;
  }

  async leaves(node: YamlNode): Promise<Value> {
    if (node.kind === 'list') {
      const items: Value[] = [];
      for (const item of node.items) items.push(await this.leaves(item));
      return items;
    }
    if (node.kind !== 'map') return typeof node.value === 'string' ? this.text(node) : node.value;
    const members: ValueMap = new Map();
    for (const { key, keyNode, value } of node.entries) {
      members.set(key.includes('{') ? await this.text(keyNode) : key, await this.leaves(value));
    }
    return members;
  }

  /** Renders text that came from rendering `node`. */
  async again(text: string, node: YamlNode): Promise<string> {
    return (await this.render(text, node, undefined)).text;
  }

  private async render(source: string, node: YamlNode, scalar: ScalarText | undefined): Promise<Rendered> {
    try {
      const rendered = await render(parseTemplate(source, this.environment.version), this.environment);
      if (scalar) this.observations?.push(...printsOf(rendered, scalar));
      return rendered;
    } catch (error) {
      if (!(error instanceof PebbleError)) throw error;
      const line = source.slice(0, error.span?.start).split('\n').length;
      const cause = error.cause instanceof Error ? `: ${error.cause.message}` : '';
      const summary = `${error.message.replace(/\.$/, '')}${cause}.`;
      const message = error.message.startsWith('Unable to find')
        ? `${error.message} used in the expression \`${source}\` at line ${line}`
        : `${error.message}${cause} (${source}:${line})`;
      const span = scalar && error.span ? scalar.toFile(error.span) : { start: node.start, end: node.end };
      throw new StepFailure(message, { summary, mark: { span, message: summary, isDeliberate: false } });
    }
  }
}

function printsOf({ prints }: Rendered, scalar: ScalarText): Iterable<Observation> {
  const byStart = new Map<number, Observation>();
  for (const { origin, text } of prints) {
    const { count = 0, samples = [] } = byStart.get(origin.start) ?? {};
    const sample = text.length > MAX_OBSERVED_TEXT ? `${text.slice(0, MAX_OBSERVED_TEXT)}…` : text;
    byStart.set(origin.start, {
      span: scalar.toFile(origin),
      count: count + 1,
      samples: [...samples, sample].slice(0, 3),
      isPrinted: true,
    });
  }
  return byStart.values();
}

/** Text that a property expects, of a value from a scenario. */
export function asText(value: Value): string {
  return typeof value === 'string' ? value : printJson(value);
}
