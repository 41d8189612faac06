import { isNumeric, valueAt, type Value, type ValueMap } from '../data/value';
import { union } from './combine';
import { absentIn, booleanIn, listIn, literalIn, numberIn, shapeOfValue, stringIn, unknownIn } from './make';
import { lazy, lazyFields, shape, type Shape } from './shape';
import type { Worlds } from './worlds';

const MAX_REFERENCES = 12;
const MAX_VARIANTS = 64;

/** The title of an alternative that lets unseen event types in, and so says little about payloads. */
export const OTHER_EVENTS = '(other event types)';

/** The alternatives at the top of a JSON Schema, such as one for each event type. */
export function variantsOf(schema: Value): { name: string | undefined; shapeIn: (worlds: Worlds) => Shape }[] {
  const isOther = (parts: ValueMap[]): boolean => parts.some((part) => part.get('title') === OTHER_EVENTS);
  const described = alternativesOf(schema, schema, 0).filter((parts) => !isOther(parts));
  return described.map((parts) => {
    const title = parts.findLast((part) => part.has('title'))?.get('title');
    return {
      name: typeof title === 'string' ? title : undefined,
      shapeIn: (worlds) => shapeOfParts(parts, schema, worlds, 0),
    };
  });
}

/** A schema as alternatives, each a list of parts that all apply. What cannot be followed has no parts. */
function alternativesOf(schema: Value | undefined, root: Value, depth: number): ValueMap[][] {
  if (!(schema instanceof Map) || depth > MAX_REFERENCES) return [[]];
  const listed = (key: string): Value[] => [schema.get(key) ?? []].flat();
  const follow = (part: Value | undefined): ValueMap[][] => alternativesOf(part, root, depth + 1);
  const reference = schema.get('$ref');
  const choices = [...listed('oneOf'), ...listed('anyOf')];
  const factors = [
    ...(typeof reference === 'string' ? [follow(resolve(reference, root))] : []),
    ...listed('allOf').map(follow),
    ...(choices.length > 0 ? [choices.flatMap(follow)] : []),
    // Whichever side of a condition applies, its properties may be there.
    ...(schema.has('if') ? [[...follow(schema.get('then')), ...follow(schema.get('else'))]] : []),
  ];
  const product = factors.reduce(
    (sofar, factor) => sofar.slice(0, MAX_VARIANTS + 1).flatMap((a) => factor.map((b) => [...a, ...b])),
    [[schema]],
  );
  return product.length > MAX_VARIANTS ? [[]] : product;
}

function resolve(reference: string, root: Value): Value | undefined {
  if (!/^#(?:\/|$)/.test(reference)) return undefined;
  const keys = reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce<Value | undefined>(
    (value, key) => (Array.isArray(value) ? value[Number(key)] : valueAt(value, [key])),
    root,
  );
}

function shapeOfAll(schemas: readonly Value[], root: Value, worlds: Worlds, listDepth: number): Shape {
  const alternatives = alternativesOf(new Map([['allOf', [...schemas]]]), root, 0);
  return union(...alternatives.map((parts) => shapeOfParts(parts, root, worlds, listDepth)));
}

function shapeOfParts(parts: readonly ValueMap[], root: Value, worlds: Worlds, listDepth: number): Shape {
  const all = (key: string): Value[] => parts.flatMap((part) => (part.has(key) ? [part.get(key) ?? null] : []));
  const values = all('const').length > 0 ? all('const').slice(-1) : all('enum').at(-1);
  if (Array.isArray(values)) return union(...values.map((value) => shapeOfValue(value, worlds)));
  const implied = all('properties').length > 0 ? 'object' : all('items').length > 0 ? 'array' : undefined;
  const types = [all('type').at(-1) ?? implied ?? 'any', ...(all('nullable').includes(true) ? ['null'] : [])].flat();
  return union(
    ...types.map((type) => {
      if (type === 'string') return stringIn(worlds);
      if (type === 'number' || type === 'integer') return numberIn(worlds);
      if (type === 'boolean') return booleanIn(worlds);
      if (type === 'null') return literalIn(worlds, null);
      if (type === 'object') return objectOf(all, root, worlds);
      if (type !== 'array' || listDepth > MAX_REFERENCES) return unknownIn(worlds);
      const { array } = listIn(
        worlds,
        all('prefixItems').length > 0 ? unknownIn(worlds) : shapeOfAll(all('items'), root, worlds, listDepth + 1),
      );
      const isFilled = all('minItems').some((least) => isNumeric(least) && least !== 0);
      return shape({ array: array && isFilled ? { ...array, none: 0n } : array });
    }),
  );
}

/** Schemas seldom forbid other keys, so one that lists properties counts as complete unless it says otherwise. */
function objectOf(all: (key: string) => Value[], root: Value, worlds: Worlds): Shape {
  const properties = all('properties').filter((map) => map instanceof Map);
  const required = all('required').flat();
  const others = [
    ...all('additionalProperties').filter((schema) => schema !== false),
    ...all('patternProperties').map(() => true),
  ];
  const field = lazyFields((key) => {
    const schemas = properties.flatMap((map) => map.get(key) ?? []);
    if (schemas.length === 0 && !required.includes(key)) return undefined;
    return union(shapeOfAll(schemas, root, worlds, 0), absentIn(required.includes(key) ? 0n : worlds));
  });
  const keys = lazy(() => [
    ...new Set([...properties.flatMap((map) => [...map.keys()]), ...required.filter((key) => typeof key === 'string')]),
  ]);
  const rest =
    others.length > 0 || properties.length === 0 ? lazy(() => shapeOfAll(others, root, worlds, 0)) : undefined;
  return shape({ object: { worlds, basis: 'declared', keys, field, rest } });
}
