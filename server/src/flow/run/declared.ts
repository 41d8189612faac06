/** Inputs and outputs, which have a declared type. */
import { readDay, readDuration, readInstant } from '../../data/time';
import { tryReadJson } from '../../data/readJson';
import { Double, readNumber, withoutNulls, type Value, type ValueMap } from '../../data/value';
import { holdsPlaceholder, placeholdersIn, requireKnown, requireKnownJson } from '../../pebble/placeholders';
import { abbreviate } from '../../text/words';
import { isOptional } from '../declarations';
import { child, itemsOf, parseYaml, valueOf, wordOf, type YamlNode } from '../yaml';
import { attempted, failingAs, StepFailure } from './failure';
import { asText, type Properties } from './properties';

/** The `outputs` of a flow or a Loop. One that is not required is left out if it cannot be rendered. */
export function renderOutputs(list: YamlNode | undefined, properties: Properties): Promise<ValueMap> {
  const render = async (): Promise<ValueMap> => {
    const outputs: ValueMap = new Map();
    for (const declaration of itemsOf(list)) {
      const id = wordOf(child(declaration, 'id')) ?? '';
      const node = child(declaration, 'value');
      const value = node ? await attempted(properties.leaves(node)) : new StepFailure(`\`${id}\` has no \`value\`.`);
      if (!(value instanceof StepFailure))
        outputs.set(id, ofDeclaredType(value, declaration, `output for \`${id}\``, node));
      else if (!isOptional(declaration)) throw value;
    }
    return withoutNulls(outputs) as ValueMap;
  };
  return failingAs('Failed to render output values: ', render());
}

/** Converts a value, or fails at `place`. `subject` is such as "input for `n`". */
export function ofDeclaredType(value: Value, declaration: YamlNode, subject: string, place?: YamlNode): Value {
  const convert = (one: Value, type: string): Value => {
    const result = converted(one, type);
    if (result !== undefined) return result;
    const message = `Invalid ${subject}: ${abbreviate(JSON.stringify(asText(one)), 60)} is not of the type ${type}`;
    throw place ? StepFailure.at(place, message) : new StepFailure(message);
  };
  const result = convert(value, wordOf(child(declaration, 'type')) ?? 'STRING');
  const itemType = wordOf(child(declaration, 'itemType'));
  return itemType && Array.isArray(result) ? result.map((item) => convert(item, itemType)) : result;
}

function converted(value: Value, type: string): Value | undefined {
  const isData = Array.isArray(value) || value instanceof Map;
  if (isData && /^(?:JSON|YAML|ION)$/.test(type)) return value;
  const text = asText(value);
  const textIf = (isValid: unknown): string | undefined => (isValid || holdsPlaceholder(text) ? text : undefined);
  if (/^(?:INT|FLOAT|BOOL|BOOLEAN)$/.test(type)) requireKnown(placeholdersIn(text));
  if (/^(?:JSON|ARRAY|MULTISELECT)$/.test(type) && tryReadJson(text, { ignoreRest: true }) === undefined)
    requireKnownJson(text);
  switch (type) {
    case 'INT':
      return /^[-+]?\d+$/.test(text) && typeof readNumber(text) === 'number' ? readNumber(text) : undefined;
    case 'FLOAT':
      return /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i.test(text.trim()) ? toFloat(Number(text)) : undefined;
    case 'BOOL':
    case 'BOOLEAN':
      return text.toLowerCase() === 'true';
    case 'JSON':
      return tryReadJson(text, { ignoreRest: true });
    case 'ARRAY':
    case 'MULTISELECT': {
      const list = isData ? value : tryReadJson(text, { ignoreRest: true });
      return Array.isArray(list) ? list : undefined;
    }
    case 'YAML': {
      const [document] = parseYaml(text);
      return document ? (document.problems.length === 0 ? valueOf(document.root) : undefined) : value;
    }
    case 'DATETIME':
      // An instant is printed in UTC, with as many groups of three digits as it needs.
      return readInstant(text)?.toISOString().replace(/\.\d+/, fractionOf(text)) ?? textIf(false);
    case 'DATE':
      return textIf(readDay(text));
    case 'TIME':
      return textIf(/^(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?$/.test(text));
    case 'DURATION':
      return textIf(readDuration(text) !== undefined);
    case 'URI':
      return textIf(/^[a-z][a-z\d+.-]*:\S+$/i.test(text));
    default:
      return text;
  }
}

function fractionOf(instant: string): string {
  const digits = (/\.(\d+)/.exec(instant)?.[1] ?? '').padEnd(9, '0').replace(/(?:000)+$/, '');
  return digits && `.${digits}`;
}

/** A 32-bit float, as the fewest digits that tell it from its neighbours. */
function toFloat(number: number): Double {
  const float = Math.fround(number);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(float.toPrecision(digits))) !== float) digits++;
  return new Double(Number(float.toPrecision(digits)));
}
