import { regexProblem } from '../../data/javaPattern';
import { isNumeric, toNumber, type Value, type ValueMap } from '../../data/value';
import { javaMatches } from '../../pebble/java';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import { holdsPlaceholder } from '../../pebble/placeholders';
import { objectMemo } from '../../text/memo';
import { inputIdOf, isOptional } from '../declarations';
import type { Flow } from '../flow';
import { child, itemsOf, wordOf, type YamlNode } from '../yaml';
import { ofDeclaredType } from './declared';
import { StepFailure } from './failure';
import { holderAt } from './labels';
import { asText } from './properties';
import type { World } from './world';

export const FILE_URI = /^(?:kestra|nsfile|file):\/\/\S*$/;

/** The flow's inputs by id. Those in a FORM have its id before theirs. */
export const declaredInputs = objectMemo((flow: Flow): ReadonlyMap<string, YamlNode> => {
  const under = (holder: YamlNode, prefix: string): (readonly [string, YamlNode])[] =>
    itemsOf(child(holder, 'inputs')).flatMap((declaration) => {
      const id = prefix + inputIdOf(declaration);
      return typeOf(declaration) === 'FORM' ? under(declaration, `${id}.`) : [[id, declaration] as const];
    });
  return new Map(under(flow.node, ''));
});

/** A scenario's inputs. It gives a FILE as its content, which is stored. */
export function scenarioInputs({ flow, run }: World): ValueMap {
  const inputs = run.withFiles(run.scenario.inputs);
  for (const [id, value] of inputs) {
    const isContent = value !== null && !(typeof value === 'string' && FILE_URI.test(value));
    if (isContent && typeOf(declaredInputs(flow).get(id)) === 'FILE')
      inputs.set(id, run.storage.put(id, asText(value)));
  }
  return inputs;
}

/**
 * Sets `inputs` to the given values and the defaults, each of its declared type. If the flow's text gives all there
 * are, `isComplete`, a missing one is a failure. Otherwise it matters only to a step that reads it.
 */
export async function resolveInputs(world: World, given: ValueMap, isComplete: boolean): Promise<void> {
  const { flow } = world;
  const inputs = inputsMap(flow);
  if (declaredInputs(flow).size > 0) world.variables.set('inputs', inputs);
  for (const [id, declaration] of declaredInputs(flow)) {
    const defaults = child(declaration, 'defaults');
    let value = stated(given.get(id), declaration, flow);
    try {
      if (value === undefined && defaults) value = await world.properties.leaves(defaults);
    } catch (error) {
      // A scenario can give the input a value instead, but only that of the first flow.
      if (!(error instanceof NotSimulated) || world.level > 0) throw error;
    }
    if (value === undefined && !defaults) {
      if (isOptional(declaration)) value = null;
      else if (isComplete && !child(declaration, 'dependsOn')) throw new StepFailure(`Missing required input:${id}`);
    }
    // A dot in an id nests the input.
    const path = id.split('.');
    const holder = holderAt(inputs, path.slice(0, -1), (depth) => inputsMap(flow, path.slice(0, depth + 1)));
    if (value === undefined) continue;
    const typed = value === null ? null : ofDeclaredType(value, declaration, `input for \`${id}\``);
    const objection = typed === null ? undefined : objectionTo(typed, declaration);
    if (objection) throw new StepFailure(`Invalid input for \`${id}\`: ${objection}`);
    holder.set(path.at(-1) ?? id, typed);
  }
}

/** A map in which a declared input that has no value ends the run, where an undeclared one fails it. */
export function inputsMap(flow: Flow, prefix: readonly string[] = []): ValueMap {
  const map: ValueMap = new OpenMap([], (key) => {
    const id = [...declaredInputs(flow).keys()].find((declared) => {
      const name = declared.split('.')[prefix.length] ?? '';
      return declared === [...prefix, name].join('.') && (key === undefined ? !map.has(name) : name === key);
    });
    if (id !== undefined)
      throw new NotSimulated(`The fixture has no value for the input \`${id}\`.`, { kind: 'input', id });
    return undefined;
  });
  return map;
}

/** Why a value of the right type is refused, if it is. */
function objectionTo(value: Value, declaration: YamlNode): string | undefined {
  const [min, max, validator, allowsOthers] = ['min', 'max', 'validator', 'allowCustomValue'].map((key) =>
    wordOf(child(declaration, key)),
  );
  if (isNumeric(value) && toNumber(value) < Number(min)) return `it must be more than \`${min}\``;
  if (isNumeric(value) && toNumber(value) > Number(max)) return `it must be less than \`${max}\``;
  if (holdsPlaceholder(asText(value))) return undefined;
  if (
    typeof value === 'string' &&
    validator !== undefined &&
    regexProblem(validator) === undefined &&
    !javaMatches(value, validator)
  )
    return `it must match the pattern \`${validator}\``;
  const allowed = itemsOf(child(declaration, 'values')).map((option) => wordOf(child(option, 'value') ?? option));
  const isListed =
    /^(?:SELECT|MULTISELECT|ENUM)$/.test(typeOf(declaration)) && allowed.length > 0 && allowsOthers !== 'true';
  return isListed && [value].flat().some((item) => !allowed.includes(asText(item)))
    ? `it must match the values \`[${allowed.join(', ')}]\``
    : undefined;
}

/** Null is no value, and in 2.0 neither is empty text for a type that is not text. */
function stated(value: Value | undefined, declaration: YamlNode, { version }: Flow): Value | undefined {
  const isBlank = value === '' && version === '2.0' && !/^(?:STRING|SELECT|EMAIL|SECRET)$/.test(typeOf(declaration));
  return value === null || isBlank ? undefined : value;
}

function typeOf(declaration: YamlNode | undefined): string {
  return wordOf(child(declaration, 'type')) ?? 'STRING';
}
