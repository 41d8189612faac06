import { isNumeric, type Value } from '../data/value';
import { PebbleError } from './errors';
import { javaString } from './java';
import type { Environment } from './library/builtin';
import { caveatsOn, decidingOn, placeholdersIn, requireKnown } from './placeholders';

/** The result of an operation, which says so if it rests on an operand that only the server knows. */
export function computed<Result extends Value>(
  operands: readonly Value[],
  environment: Environment,
  operation: () => Result,
): Result {
  const names = operands.flatMap(placeholdersIn);
  if (names.length === 0) return operation();
  let result: Result;
  try {
    result = operation();
  } catch (error) {
    if (error instanceof PebbleError) requireKnown(names);
    throw error;
  }
  const isPassedOn = (typeof result === 'string' || result instanceof Map) && !operands.some(isNumeric);
  const lost = isPassedOn ? names.filter((name) => !javaString(result).includes(name)) : names;
  const caveats = typeof result === 'boolean' || isNumeric(result) ? decidingOn(lost) : caveatsOn(lost);
  for (const caveat of caveats) environment.caveat?.(caveat);
  return result;
}
