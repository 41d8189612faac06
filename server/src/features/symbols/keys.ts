/** Keys that are read: those that a transform builds, those that the flow declares, and the fields of payloads. */
import { declarationsOf } from '../../flow/declarations';
import type { FlowTypes } from '../../flow/types/flowTypes';
import { readsOf, type Read } from '../../flow/types/reads';
import { child, itemsOf, wordOf, type YamlNode } from '../../flow/yaml';
import { leavesOf } from '../../jsonata/types/sequences';
import { pathOf } from '../../pebble/ast';
import { relatedTo } from '../../rules/support/evidence';
import { respelled } from '../../rules/support/keys';
import { without } from '../../shape/combine';
import { KINDS, type Builder } from '../../shape/shape';
import { seen } from '../../shape/worlds';
import { replace, span } from '../../text/span';
import { code } from '../../text/words';
import { isAt, type Cursor } from '../cursor';
import type { FlowSymbol, Occurrence } from './symbol';

export function keyOfRead(read: Read, types: FlowTypes): FlowSymbol | undefined {
  const [root, name, more] = pathOfRead(read);
  const declared = name !== undefined && more === undefined ? declaredKey(root, name, types) : undefined;
  if (declared) return declared;
  const { field } = read;
  if (field.builders) return builtKey(read.key, field.builders, types);
  const { origins } = field;
  if (!origins) return undefined;
  const alike = readsOf(types).filter(
    (one) => one.key === read.key && one.field.origins?.some((origin) => origins.includes(origin)),
  );
  const present = KINDS.filter((kind) => kind !== 'absent');
  return {
    name: read.key,
    occurrences: alike.map(occurrenceOf),
    places: () =>
      relatedTo(field, present, seen(without(field, 'absent').worlds), types)
        .slice(0, 1)
        .flatMap((one) => ('place' in one ? [one.place] : [])),
  };
}

/** The key of a constructor that the cursor is in. */
export function builtKeyAt(cursor: Cursor & { language: 'jsonata' }, types: FlowTypes): FlowSymbol | undefined {
  const { tree, task } = cursor.transform;
  const key = tree.nodes
    .flatMap((node) => ('pairs' in node ? node.pairs : []))
    .find((pair) => isAt(pair.key, cursor))?.key;
  return key?.kind === 'string' ? builtKey(key.value, [{ task: task.id, key }], types) : undefined;
}

/** The id of a task, or the name of an input or a variable, where it is declared. */
export function declaredKeyAt(offset: number, types: FlowTypes): FlowSymbol | undefined {
  for (const root of ['outputs', 'inputs', 'vars']) {
    const node = declarationsOf(root, types.flow).find((one) => isAt(one, { at: offset }));
    if (node) return declaredKey(root, wordOf(node) ?? '', types);
  }
  return undefined;
}

function declaredKey(root: string | undefined, name: string, types: FlowTypes): FlowSymbol | undefined {
  const { flow } = types;
  const isTask = root === 'outputs' || root === 'tasks';
  const written = (nodes: readonly YamlNode[], isDefinition: boolean): Occurrence[] =>
    nodes.flatMap((node) => {
      if (node.kind !== 'scalar' || !node.text || wordOf(node) !== name) return [];
      const whole = span(0, node.text.value.length);
      return [{ scalar: node.text, span: whole, isDefinition, renamed: (to) => replace(whole, to) }];
    });
  const definitions = written(declarationsOf(root, types.flow), true);
  if (definitions.length === 0) return undefined;
  const reads = readsOf(types).filter((read) => {
    const path = read.key === name ? pathOfRead(read) : [];
    return path.length === 2 && (isTask ? path[0] === 'outputs' || path[0] === 'tasks' : path[0] === root);
  });
  const occurrences = [...definitions, ...reads.map(occurrenceOf)];
  if (!isTask) return { name, occurrences };

  const dependencies = flow.tasks
    .flatMap(({ node }) => itemsOf(child(node, 'tasks')))
    .flatMap((item) => (child(item, 'task') ? itemsOf(child(item, 'dependsOn')) : []));
  const objection = (to: string): string | undefined => {
    if (!/^[a-zA-Z\d][\w-]*$/.test(to))
      return 'A task id has letters, digits, `_` and `-`, and starts with a letter or a digit.';
    if (definitions.length > 1) return `Several tasks have the id ${code(name)}.`;
    return to !== name && [...flow.tasks, ...flow.triggers].some(({ id }) => id === to)
      ? `The id ${code(to)} is taken.`
      : undefined;
  };
  return { name, occurrences: [...occurrences, ...written(dependencies, false)], objection, isTask };
}

function builtKey(name: string, start: readonly Builder[], types: FlowTypes): FlowSymbol {
  const idOf = ({ task, key }: Builder): string => `${key.start} ${task}`;
  const reads = readsOf(types).filter((read) => read.key === name && read.field.builders);
  // Keys that can be the same key of one value go together, as in the two branches of a condition.
  const results = [...types.transforms.values()].map(({ result }) => leavesOf(result).object?.field(name)?.builders);
  const groups = [...reads.map(({ field }) => field.builders), ...results].filter((group) => group !== undefined);
  const builders = new Map(start.map((builder) => [idOf(builder), builder]));
  for (const id of builders.keys()) {
    for (const group of groups.filter((one) => one.some((builder) => idOf(builder) === id)))
      for (const builder of group) builders.set(idOf(builder), builder);
  }
  const keys = [...builders.values()].flatMap(({ task, key }) => {
    const transform = types.flow.transforms.find((one) => one.task.id === task);
    const node = transform?.tree.nodes.find((one) => one.kind === 'string' && one.start === key.start);
    return transform && node ? [{ scalar: transform.scalar, node }] : [];
  });
  const definitions = keys.map(({ scalar, node }): Occurrence => {
    const inner = span(node.start + 1, node.end - 1);
    return { scalar, span: inner, isDefinition: true, renamed: (to) => replace(inner, to) };
  });
  const own = reads.filter(({ field }) => field.builders?.some((builder) => builders.has(idOf(builder))));
  const objection = (to: string): string | undefined => {
    if (!/^[^"'`\\{}#\n]+$/.test(to))
      return 'A key that can be read in all three languages has no quote, backslash, brace or `#`.';
    const isTaken =
      keys.some(
        ({ node: { parent } }) =>
          parent && 'pairs' in parent && parent.pairs.some(({ key }) => key.kind === 'string' && key.value === to),
      ) || own.some(({ holder }) => holder.object?.field(to));
    return to !== name && isTaken ? `The object has a key ${code(to)} already.` : undefined;
  };
  return { name, occurrences: [...definitions, ...own.map(occurrenceOf)], objection };
}

/** In Pebble, the variable and the keys up to this one. In jq on a variable, the first key counts too. */
function pathOfRead({ place, holder, key }: Read): string[] {
  if (place.language === 'jsonata') return [];
  const { expression, typed } = place;
  if (expression.kind !== 'filter') return pathOf(expression) ?? [];
  const isFirst = typed.jq.get(expression)?.reads[0]?.holder === holder;
  return isFirst && expression.input.kind === 'variable' ? [expression.input.name, key] : [];
}

function occurrenceOf(read: Read): Occurrence {
  return { scalar: read.scalar, span: read.span, isDefinition: false, renamed: (to) => respelled(read, to) };
}
