import { inHashOrder } from '../pebble/java';
import { currentTypeName } from './typeNames';
import { child, valueOf, wordOf, type YamlMap, type YamlNode } from './yaml';

/** A task's properties after the flow's `pluginDefaults`. Its own values win, except over forced ones. */
export function withPluginDefaults(task: YamlMap, all: readonly YamlNode[]): YamlNode {
  if (all.length === 0) return task;
  const type = typeOf(task);
  const fits = (defaults: YamlNode): boolean => {
    const prefix = typeOf(defaults);
    return prefix !== '' && (type.startsWith(prefix) || currentTypeName(type).startsWith(currentTypeName(prefix)));
  };
  const byType = all.filter((defaults) => !child(defaults, 'ref'));
  const forced = inKestraOrder(byType.filter(isForced)).filter(fits);
  const ref = wordOf(child(task, 'pluginDefaultsRef'));
  // A task that asks for a named set gets no others, and not even that one if any is forced on it.
  const named = all.filter((one) => forced.length === 0 && wordOf(child(one, 'ref')) === ref && fits(one));
  const chosen =
    ref === undefined
      ? inKestraOrder(byType.filter((defaults) => !isForced(defaults))).filter(fits)
      : [named.findLast(isForced) ?? named[0]].filter((defaults) => defaults !== undefined);
  return [...chosen, ...forced].reduce<YamlNode>((own, defaults) => {
    const values = child(defaults, 'values');
    if (values?.kind !== 'map') return own;
    return isForced(defaults) ? over(values, own) : over(own, values);
  }, task);
}

function typeOf(node: YamlNode): string {
  return wordOf(child(node, 'type')) ?? '';
}

function isForced(defaults: YamlNode): boolean {
  const forced = child(defaults, 'forced');
  return forced !== undefined && valueOf(forced) === true;
}

/** Kestra groups them by type in a hash map, whose order settles which of two types wins. */
function inKestraOrder(all: readonly YamlNode[]): YamlNode[] {
  const types = inHashOrder(new Map(all.map((defaults) => [typeOf(defaults), null])));
  return [...types.keys()].flatMap((type) => all.filter((defaults) => typeOf(defaults) === type));
}

/** Maps merge at every depth. For anything else `upper` wins, unless it is null. */
function over(upper: YamlNode, lower: YamlNode | undefined): YamlNode {
  if (upper.kind === 'scalar' && upper.value === null) return lower ?? upper;
  if (upper.kind !== 'map' || lower?.kind !== 'map') return upper;
  const entries = upper.entries.map((entry) => ({ ...entry, value: over(entry.value, child(lower, entry.key)) }));
  return {
    ...upper,
    entries: [...entries, ...lower.entries.filter(({ key }) => !entries.some((entry) => entry.key === key))],
  };
}
