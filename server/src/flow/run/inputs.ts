import { tryReadJson } from '../../data/readJson';
import { Double, isNumeric, readNumber, type Value, type ValueMap } from '../../data/value';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import type { Flow } from '../flow';
import { child, itemsOf, parseYaml, valueOf, wordOf, type YamlNode } from '../yaml';
import { StepFailure } from './failure';
import { asText, type Properties } from './properties';

/** Fills `inputs` with the given values and the defaults, each of its declared type. */
export async function resolveInputs(
  flow: Flow,
  given: ValueMap,
  inputs: ValueMap,
  properties: Properties,
): Promise<void> {
  for (const declaration of itemsOf(child(flow.node, 'inputs'))) {
    const id = wordOf(child(declaration, 'id')) ?? '';
    const defaults = child(declaration, 'defaults');
    let value = given.get(id);
    try {
      if (value === undefined && defaults) value = await properties.leaves(defaults);
    } catch (error) {
      // The input stays without a value, which matters only if a step reads it.
      if (!(error instanceof NotSimulated)) throw error;
    }
    const required = child(declaration, 'required');
    if (value === undefined && required && valueOf(required) === false) value = null;
    // A dot in an id nests the input.
    const path = id.split('.');
    const holder = path.slice(0, -1).reduce((outer, key, depth) => {
      const inner = outer.get(key);
      const map = inner instanceof Map ? inner : inputsMap(flow, path.slice(0, depth + 1));
      outer.set(key, map);
      return map;
    }, inputs);
    if (value !== undefined) holder.set(path.at(-1) ?? id, value === null ? null : typed(value, id, declaration));
  }
}

/** A map in which a declared input that has no value ends the run, where an undeclared one fails it. */
export function inputsMap(flow: Flow, prefix: readonly string[] = []): ValueMap {
  const ids = itemsOf(child(flow.node, 'inputs')).map((declaration) => wordOf(child(declaration, 'id')) ?? '');
  const map: ValueMap = new OpenMap([], (key) => {
    const id = ids.find((declared) => {
      const name = declared.split('.')[prefix.length] ?? '';
      return declared === [...prefix, name].join('.') && (key === undefined ? !map.has(name) : name === key);
    });
    if (id !== undefined)
      throw new NotSimulated(`The fixture has no value for the input \`${id}\`.`, { kind: 'input', id });
    return undefined;
  });
  return map;
}

function typed(value: Value, id: string, declaration: YamlNode): Value {
  const type = wordOf(child(declaration, 'type')) ?? 'STRING';
  const text = asText(value);
  const checked = (result: Value | undefined): Value => {
    if (result === undefined) throw new StepFailure(`Invalid input for \`${id}\`: it is not of the type ${type}`);
    return result;
  };
  switch (type) {
    case 'INT':
      return checked(/^[-+]?\d+$/.test(text) && typeof readNumber(text) === 'number' ? readNumber(text) : undefined);
    case 'FLOAT':
      return checked(isNumeric(value) || /^[-+]?\d*\.?\d+$/.test(text) ? new Double(Number(text)) : undefined);
    case 'BOOL':
    case 'BOOLEAN':
      return text.toLowerCase() === 'true';
    case 'JSON':
    case 'ARRAY':
    case 'MULTISELECT':
      return checked(tryReadJson(text, { ignoreRest: true }));
    case 'YAML': {
      const [document] = typeof value === 'string' ? parseYaml(value) : [];
      return document ? checked(document.problems.length === 0 ? valueOf(document.root) : undefined) : value;
    }
    default:
      return text;
  }
}
