import type { ValueMap } from '../../data/value';
import { ServerMap } from '../../pebble/placeholders';
import { child, itemsOf, wordOf, type YamlNode } from '../yaml';
import { asText, type Properties } from './properties';

export type Labels = ReadonlyMap<string, string>;

/** The labels under `system` that a server sets, by how the execution was started. */
const SYSTEM_LABELS = new Set(
  'username from app readOnly restarted replay replayed simulatedExecution test killSwitch mcpServerId mcpSessionId'.split(
    ' ',
  ),
);

/** Labels are written as a map, or as a list of `key` and `value`. */
function pairsOf(node: YamlNode | undefined): (readonly [YamlNode | undefined, YamlNode | undefined])[] {
  return node?.kind === 'map'
    ? node.entries.map(({ keyNode, value }) => [keyNode, value])
    : itemsOf(node).map((item) => [child(item, 'key'), child(item, 'value')]);
}

/** A flow's own labels are not rendered. */
export function writtenLabels(node: YamlNode | undefined): Labels {
  return new Map(pairsOf(node).map(([key, value]) => [wordOf(key) ?? '', wordOf(value) ?? '']));
}

export async function renderedLabels(node: YamlNode | undefined, properties: Properties): Promise<Labels> {
  if (node?.kind === 'scalar') {
    const values = await properties.map(node);
    return new Map([...values].map(([key, value]) => [key, asText(value)]));
  }
  const labels = new Map<string, string>();
  for (const [key, value] of pairsOf(node)) {
    if (key && value) labels.set(await properties.text(key), asText(await properties.leaves(value)));
  }
  return labels;
}

/** The `labels` variable, in which a dot in a key nests the label. */
export function labelsVariable(labels: Labels): ValueMap {
  const root: ValueMap = new Map();
  for (const [name, value] of labels) {
    const path = name.split('.');
    if (value !== '') holderAt(root, path.slice(0, -1)).set(path.at(-1) ?? name, value);
  }
  const mayHave = (key: string): boolean => SYSTEM_LABELS.has(key) && !labels.has(`system.${key}`);
  return root.set('system', new ServerMap(holderAt(root, ['system']), 'label', 'system.', mayHave));
}

/** The map at a path, which is made if it is not there. */
export function holderAt(
  root: ValueMap,
  path: readonly string[],
  make: (depth: number) => ValueMap = () => new Map(),
): ValueMap {
  return path.reduce((outer, key, depth) => {
    const inner = outer.get(key);
    const map = inner instanceof Map ? inner : make(depth);
    outer.set(key, map);
    return map;
  }, root);
}
