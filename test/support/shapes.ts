import { readJson } from '../../server/src/data/readJson';
import { fieldOf } from '../../server/src/shape/combine';
import { shapeOfObserved } from '../../server/src/shape/fromObserved';
import { Observed } from '../../server/src/shape/observed';

/** The shape of some payloads. Each is the source of its position. */
export function shapeOfPayloads(payloads) {
  const observed = new Observed();
  payloads.forEach((payload, source) =>
    observed.add(readJson(typeof payload === 'string' ? payload : JSON.stringify(payload)), source),
  );
  return shapeOfObserved(observed);
}

/** Whether a value that `jsonata` gave is one that a shape allows in a world. */
export function belongs(value, shape, world) {
  const has = (worlds) => Boolean(worlds && worlds & world);
  if (has(shape.unknown)) return true;
  if (value === undefined) return has(shape.absent);
  if (value === null || typeof value === 'boolean') return has(shape[String(value)]);
  if (typeof value === 'function' || value._jsonata_lambda || value._jsonata_function)
    return has(shape.function?.worlds);
  if (typeof value !== 'object') {
    const { literals, other, least = -Infinity } = shape[typeof value] ?? {};
    return has(literals?.get(value)) || (value !== '' && value !== 0 && has(other) && !(value < least));
  }
  if (Array.isArray(value)) {
    const { array } = shape;
    return (
      has(array?.[['none', 'one'][value.length] ?? 'many']) &&
      Array.from(value).every((item) => belongs(item, array.item, world) || belongs(item ?? null, array.item, world))
    );
  }
  const { object } = shape;
  return (
    has(object?.worlds) &&
    [...Object.keys(value), ...object.keys()].every((key) => belongs(value[key], fieldOf(object, key), world))
  );
}
