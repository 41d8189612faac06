import { tryReadJson } from '../../data/readJson';
import type { Value } from '../../data/value';
import { isEmpty } from '../operators';
import type { Builtin, Builtins, Call } from './builtin';

export const TESTS: Builtins = {
  defined: test((input) => input !== null),
  null: test((input) => input === null),
  empty: test(isEmpty),
  iterable: test(Array.isArray),
  map: test((input) => input instanceof Map),
  even: test(isEven),
  odd: test((input, call) => !isEven(input, call)),
  json: test(
    (input, call) => isEmpty(call.asText(input)) || tryReadJson(call.asText(input), { ignoreRest: true }) !== undefined,
  ),
};

function test(apply: (input: Value, call: Call) => boolean): Builtin {
  return { takesNull: true, apply };
}

function isEven(input: Value, call: Call): boolean {
  if (typeof input !== 'number' && typeof input !== 'bigint') return call.refuse(input, 'a whole number');
  return BigInt(input) % 2n === 0n;
}
