import { parseTree, type Node } from 'jsonc-parser';
import type { Observed } from '../shape/observed';
import type { Kind } from '../shape/shape';
import { Lines, type Position } from '../text/lines';
import { textMemo } from '../text/memo';
import { isScenarioFile } from './fixture';
import type { Source } from './samples';

/** A range in a file other than the flow. */
export interface FilePlace {
  readonly path: string;
  readonly start: Position;
  readonly end: Position;
}

const parsed = textMemo<{ root: Node | undefined; lines: Lines }>(2_000_000);

/**
 * Where a fixture has a value of one of some kinds at a place. For `absent`, and if the fixture has nothing there, it is
 * the nearest object that lacks it.
 */
export function locate(source: Source, place: Observed | undefined, kinds?: readonly Kind[]): FilePlace | undefined {
  const fixture = source.text?.();
  if (!fixture) return undefined;
  const { root, lines } = parsed(fixture.text, () => ({
    root: parseTree(fixture.text),
    lines: new Lines(fixture.text),
  }));
  if (!root) return undefined;
  const [part, ...keys] = place?.path ?? [];
  const isScenario = isScenarioFile(fixture.path);
  // A plain payload and a scenario's body are the same place to a flow.
  const inBody = part === 'payload' ? keys : part === 'trigger' && keys[0] === 'body' ? keys.slice(1) : undefined;
  const path = inBody
    ? [...(isScenario ? ['trigger', 'variables', 'body'] : []), ...inBody]
    : part === 'trigger'
      ? [part, 'variables', ...keys]
      : [part, ...keys];

  let [nodes, lacking] = [[root], root];
  for (const key of isScenario || inBody ? path : []) {
    const found = nodes.map((node) => childrenAt(node, key));
    const index = key === undefined ? -1 : found.findIndex((children) => children.length === 0);
    lacking = nodes[index] ?? lacking;
    nodes = found.flat();
  }
  const value = nodes.find(
    (node) => !kinds || kinds.includes(node.type as Kind) || (node.type === 'null' && kinds.includes('absent')),
  );
  const node = value ?? lacking;
  const label = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  const isScalar = node.children === undefined;
  const [start, end] = [
    label?.offset ?? node.offset,
    isScalar ? node.offset + node.length : label ? label.offset + label.length : node.offset + 1,
  ];
  const at = (offset: number): Position => {
    const { line, character } = lines.positionAt(offset);
    return { line: line + fixture.line, character };
  };
  return { path: fixture.path, start: at(start), end: at(end) };
}

function childrenAt({ type, children = [] }: Node, key: string | undefined): Node[] {
  if (key === undefined) return type === 'array' ? children : [];
  return type === 'object'
    ? children.flatMap((property) => (property.children?.[0]?.value === key ? (property.children[1] ?? []) : []))
    : [];
}
