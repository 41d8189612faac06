/** YAML as Kestra reads it: version 1.1, with aliases left unexpanded. */
import { lineEnd, lineStart } from '../text/lines';
import { isAlias, isMap, isScalar, isSeq, parseAllDocuments, type ParsedNode, type YAMLError } from 'yaml';
import { plainScalar } from '../data/plainScalar';
import type { Value } from '../data/value';
import { ScalarText, type ScalarPlace } from '../text/scalar';
import { span, type Span, type SyntaxProblem } from '../text/span';

export interface YamlScalar extends Span {
  readonly kind: 'scalar';
  readonly value: Value;
  /** Absent if nothing is written. */
  readonly text: ScalarText | undefined;
}

export interface YamlAlias extends Span {
  readonly kind: 'alias';
  readonly value: string;
}

export interface YamlList extends Span {
  readonly kind: 'list';
  readonly items: readonly YamlNode[];
}

export interface YamlEntry {
  readonly key: string;
  readonly keyNode: YamlNode;
  readonly value: YamlNode;
}

export interface YamlMap extends Span {
  readonly kind: 'map';
  readonly entries: readonly YamlEntry[];
}

export type YamlNode = YamlScalar | YamlAlias | YamlList | YamlMap;

export interface YamlDocument {
  readonly root: YamlNode;
  /** From the end of the document before it to its own end. */
  readonly span: Span;
  /** Every node, each after those in it. */
  readonly nodes: readonly YamlNode[];
  readonly problems: readonly SyntaxProblem[];
}

const MESSAGES: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'YAML reads `: ` as the end of a key. Put the value in quotes, or check the indentation',
  TAB_AS_INDENT: 'YAML allows no tabs in indentation',
  RESOURCE_EXHAUSTION: 'The YAML is nested too deeply',
};

export function parseYaml(saved: string): YamlDocument[] {
  // A lone carriage return is a line break for Kestra, but not for this parser.
  const text = saved.replace(/\r(?!\n)/g, '\n');
  // The library's search for duplicate keys is quadratic.
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    keepSourceTokens: true,
    prettyErrors: false,
    uniqueKeys: false,
  });
  return documents.map((document, index) => {
    const nodes: YamlNode[] = [];
    const root = convert(text, document.contents, { indent: 0, inBrackets: false }, document.range[0], nodes);
    const end = index === documents.length - 1 ? text.length : document.range[2];
    const problems = document.errors.map(({ code, message, pos }) => ({
      span: span(Math.min(pos[0], text.length), Math.min(pos[1], text.length)),
      message: /:\u00a0|^ *\u00a0/.test(text.slice(lineStart(text, pos[0]), lineEnd(text, pos[0])))
        ? 'This line has a no-break space where YAML needs an ordinary one.'
        : `${MESSAGES[code] ?? message}.`,
    }));
    problems.push(...duplicateKeysIn(nodes));
    problems.sort((a, b) => a.span.start - b.span.start);
    return { root, nodes, problems, span: span(documents[index - 1]?.range[2] ?? 0, end) };
  });
}

export function entryOf(node: YamlNode | undefined, key: string): YamlEntry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.key === key) : undefined;
}

/** The value of a key, unless it is null, which Kestra treats as absent. */
export function child(node: YamlNode | undefined, key: string): YamlNode | undefined {
  const value = entryOf(node, key)?.value;
  return value?.kind === 'scalar' && value.value === null ? undefined : value;
}

export function itemsOf(node: YamlNode | undefined): readonly YamlNode[] {
  return node?.kind === 'list' ? node.items : [];
}

/** A scalar as it is written, whatever type it has. */
export function wordOf(node: YamlNode | undefined): string | undefined {
  return node?.kind === 'scalar' ? node.text?.value : node?.kind === 'alias' ? node.value : undefined;
}

/** A flag that is not rendered. Kestra takes it in quotes too. */
export function isTrue(node: YamlNode | undefined): boolean {
  return node?.kind === 'scalar' && (node.value === true || node.value === 'true');
}

export function valueOf(node: YamlNode): Value {
  if (node.kind === 'list') return node.items.map(valueOf);
  return node.kind === 'map' ? new Map(node.entries.map(({ key, value }) => [key, valueOf(value)])) : node.value;
}

function* duplicateKeysIn(nodes: readonly YamlNode[]): Generator<SyntaxProblem> {
  for (const node of nodes) {
    if (node.kind !== 'map') continue;
    const seen = new Set<string>();
    for (const { key, keyNode } of node.entries) {
      if (seen.has(key))
        yield { span: span(keyNode.start, keyNode.end), message: 'This key appears twice in one map.' };
      else if (keyNode.kind === 'scalar') seen.add(key);
    }
  }
}

function convert(
  file: string,
  node: ParsedNode | null,
  place: ScalarPlace,
  offset: number,
  nodes: YamlNode[],
): YamlNode {
  const [start, end] = node?.range ?? [offset, offset];
  let converted: YamlNode;
  if (isMap(node) || isSeq(node)) {
    const inner =
      node.flow || place.inBrackets
        ? { ...place, inBrackets: true }
        : { indent: node.srcToken?.indent ?? 0, inBrackets: false };
    const part = (item: ParsedNode | null, at: number): YamlNode => convert(file, item, inner, at, nodes);
    if (isSeq(node)) {
      converted = { kind: 'list', start, end, items: node.items.map((item) => part(item, start)) };
    } else {
      const entries = node.items.map(({ key, value }) => {
        const keyNode = part(key, start);
        return {
          key: wordOf(keyNode) ?? file.slice(keyNode.start, keyNode.end),
          keyNode,
          value: part(value, keyNode.end),
        };
      });
      converted = { kind: 'map', start, end, entries };
    }
  } else if (isAlias(node)) {
    converted = { kind: 'alias', start, end, value: node.source };
  } else if (isScalar(node) && node.srcToken && end > start && typeof node.value === 'string') {
    const text = new ScalarText(file, node.srcToken, node.value, place);
    converted = {
      kind: 'scalar',
      start,
      end,
      text,
      value: text.style === 'plain' && !node.tag ? plainScalar(node.value) : node.value,
    };
  } else {
    converted = { kind: 'scalar', start, end, text: undefined, value: null };
  }
  nodes.push(converted);
  return converted;
}
