import { tryReadJson } from '../../data/readJson';
import { isNumeric, kindOf, type Value } from '../../data/value';
import { requireKnownJson } from '../../pebble/placeholders';
import { printed } from '../../pebble/render';
import { abbreviate, count } from '../../text/words';
import { StepFailure } from '../run/failure';
import { Properties } from '../run/properties';
import type { Step } from '../run/step';
import type { YamlNode } from '../yaml';

/** A loop hands each item on as text. */
export interface Item {
  readonly value: string;
  readonly key?: string;
}

export interface Items {
  readonly items: readonly Item[];
  readonly duplicates?: number;
}

export function describeItems({ items, duplicates }: Items): string {
  const isMap = items[0]?.key !== undefined;
  const dropped = duplicates ? `, without ${count(duplicates, 'duplicate')}` : '';
  return count(items.length, isMap ? 'key' : 'item') + (isMap ? ' of a map' : dropped);
}

/** The records of a stored file, duplicates included. */
export async function recordsIn(step: Step, node: YamlNode, uri: string): Promise<Items> {
  const { environment } = step.properties;
  const reader = new Properties({ ...environment, variables: new Map(environment.variables).set('uri', uri) });
  const records = tryReadJson(await reader.again('{{ fromIon(read(uri), allRows=true) }}', node));
  return { items: (Array.isArray(records) ? records : []).map((record) => ({ value: itemText(record, node) })) };
}

function itemText(value: Value, node: YamlNode): string {
  if (value === null) throw StepFailure.at(node, 'Found a null value inside the iteration values.');
  return printed(value);
}

/** The items of a loop, without duplicates. Only the Loop of 2.0 takes a map. */
export async function itemsIn(step: Step, node: YamlNode, takesMap: boolean, text?: string): Promise<Items> {
  const source = node.kind === 'scalar' ? (text ?? (await step.properties.text(node))) : undefined;
  const values = source === undefined ? await step.properties.leaves(node) : tryReadJson(source, { ignoreRest: true });
  const textOf = (value: Value): string => {
    // Of what is written in the flow, fewer kinds are taken than of what a template prints.
    const isTaken =
      typeof value === 'string' || value instanceof Map || (takesMap ? isNumeric(value) : typeof value === 'number');
    if (source === undefined && value !== null && !isTaken)
      throw StepFailure.at(node, `Unknown value element type: ${kindOf(value)}.`);
    return itemText(value, node);
  };
  if (takesMap && values instanceof Map)
    return { items: [...values].map(([key, value]) => ({ key, value: textOf(value) })) };
  if (!Array.isArray(values)) {
    if (values === undefined) requireKnownJson(source ?? '');
    const found = values === undefined ? JSON.stringify(abbreviate(source ?? '', 60)) : kindOf(values);
    throw StepFailure.at(node, `The values of a loop must be a list${takesMap ? ' or a map' : ''}, but are ${found}.`);
  }
  const distinct = new Set(values.map(textOf));
  return { items: [...distinct].map((value) => ({ value })), duplicates: values.length - distinct.size };
}
