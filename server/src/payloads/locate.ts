import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import type { Observed } from '../shape/observed';
import type { Kind } from '../shape/shape';
import { lineEnd, Lines, type Position } from '../text/lines';
import { textMemo } from '../text/memo';
import { span, type Span } from '../text/span';
import { isScenarioFile, type FixtureText, type RequestText } from './fixture';
import type { Source } from './samples';

/** A range in a file other than the flow. */
export interface FilePlace {
  readonly path: string;
  readonly start: Position;
  readonly end: Position;
}

/** `undefined` stands for every item of a list, and a number for one. */
type Keys = readonly (string | number | undefined)[];
type Kinds = readonly Kind[] | undefined;

const memo = textMemo<{ root: Node | undefined; lines: Lines }>(2_000_000);
const parsed = (text: string): ReturnType<typeof memo> =>
  memo(text, () => ({ root: parseTree(text), lines: new Lines(text) }));

/**
 * Where a fixture has a value of one of some kinds at a place. For `absent`, and if the fixture has nothing there, it is
 * the nearest object that lacks it.
 */
export function locate(source: Source, place: Observed | undefined, kinds?: readonly Kind[]): FilePlace | undefined {
  if (source.stored) return source.stored.placeOf(place);
  return locateKeys(source, place?.path ?? [], kinds);
}

/** Where a fixture's payload has a value, or else the nearest object that lacks it. */
export function locateSteps(source: Source, steps: readonly (string | number)[]): FilePlace | undefined {
  return locateKeys(source, ['payload', ...steps], undefined);
}

/** The same by keys, for a value of one of some kinds. */
export function locateInPayload(fixture: FixtureText, keys: Keys, kinds: Kinds): FilePlace | undefined {
  return locateKeys({ text: () => fixture }, ['payload', ...keys], kinds);
}

function locateKeys(source: Pick<Source, 'text'>, [part, ...keys]: Keys, kinds: Kinds): FilePlace | undefined {
  const fixture = source.text?.();
  if (!fixture) return undefined;
  const { text, request } = fixture;
  const { root, lines } = parsed(text);
  // A plain payload and a scenario's body are the same place to a flow.
  const inBody = part === 'payload' ? keys : part === 'trigger' && keys[0] === 'body' ? keys.slice(1) : undefined;
  const inScenario = part === 'trigger' ? [part, 'variables', ...keys] : [part, ...keys];

  let found: Span | undefined;
  if (request) found = inBody ? inBodyOf(text, request, inBody, kinds) : besideBodyOf(text, request, inScenario, kinds);
  else if (root && isScenarioFile(fixture.path))
    found = spanAt(root, inBody ? ['trigger', 'variables', 'body', ...inBody] : inScenario, kinds);
  else if (root) found = spanAt(root, inBody ?? [], kinds);
  const at = (offset: number): Position => {
    const { line, character } = lines.positionAt(offset);
    return { line: line + fixture.line, character: character + (line === 0 ? (request?.column ?? 0) : 0) };
  };
  return found && { path: fixture.path, start: at(found.start), end: at(found.end) };
}

/** A body that is encoded, or that comes from elsewhere, is pointed at as a whole. */
function inBodyOf(text: string, { body = '', parts }: RequestText, keys: Keys, kinds: Kinds): Span | undefined {
  const inner = parsed(body);
  const found = inner.root?.children && spanAt(inner.root, keys, kinds);
  const { root, lines } = parsed(text);
  if ('bodyStart' in parts) {
    const first = lines.positionAt(parts.bodyStart).line;
    const at = (offset: number): number => {
      const { line, character } = inner.lines.positionAt(offset);
      return lines.offsetAt({ line: first + line, character });
    };
    return found && inner.lines.count === lines.count - first && text[parts.bodyStart] !== '<'
      ? span(at(found.start), at(found.end))
      : span(parts.bodyStart, lineEnd(text, parts.bodyStart));
  }
  const node = root && findNodeAtLocation(root, [...parts.body]);
  if (node?.type !== 'string') return root && (node ? spanAt(node, keys, kinds) : spanOf(root));
  if (!found || node.value !== body) return spanOf(node.parent?.children?.[0] ?? node);
  return span(inString(text, node, found.start), inString(text, node, found.end));
}

/** `keys` are those of a scenario, which are also those of a Kestra execution. */
function besideBodyOf(text: string, { parts }: RequestText, keys: Keys, kinds: Kinds): Span | undefined {
  const name = keys[2] === 'headers' ? keys[3] : undefined;
  if ('bodyStart' in parts) {
    const start = name === undefined ? 0 : text.lastIndexOf(`\n${name}`, parts.bodyStart) + 1;
    return span(start, lineEnd(text, start));
  }
  const { root } = parsed(text);
  const headers = root && keys[2] === 'headers' ? findNodeAtLocation(root, [...parts.headers]) : undefined;
  if (!headers) return root && spanAt(root, keys, kinds);
  const named = headers.children?.find((child) =>
    (child.type === 'property' ? child.children : childrenAt(child, 'name'))?.some(({ value }) => value === name),
  );
  return named && name !== undefined ? span(named.offset, named.offset + named.length) : spanOf(headers);
}

/** The offset in the text of a character of a string's value. */
function inString(text: string, { offset }: Node, index: number): number {
  let at = offset + 1;
  for (let passed = 0; passed < index; passed++) at += text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2;
  return at;
}

function spanAt(root: Node, keys: Keys, kinds: Kinds): Span {
  let [nodes, lacking] = [[root], root];
  for (const key of keys) {
    const found = nodes.map((node) => childrenAt(node, key));
    const index = key === undefined ? -1 : found.findIndex((children) => children.length === 0);
    lacking = nodes[index] ?? lacking;
    nodes = found.flat();
  }
  const value = nodes.find(
    (node) => !kinds || kinds.includes(node.type as Kind) || (node.type === 'null' && kinds.includes('absent')),
  );
  return spanOf(value ?? lacking);
}

/** A scalar with its key; of anything larger, only the key or the bracket. */
function spanOf(node: Node): Span {
  const label = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  const isScalar = node.children === undefined;
  return span(
    label?.offset ?? node.offset,
    isScalar ? node.offset + node.length : label ? label.offset + label.length : node.offset + 1,
  );
}

function childrenAt({ type, children = [] }: Node, key: Keys[number]): Node[] {
  if (typeof key === 'number') return type === 'array' ? children.slice(key, key + 1) : [];
  if (key === undefined) return type === 'array' ? children : [];
  return type === 'object'
    ? children.flatMap((property) => (property.children?.[0]?.value === key ? (property.children[1] ?? []) : []))
    : [];
}
