/** How large one value of a run may grow. V8 ends the whole process, not only a worker, over a much larger one. */
import { number } from '../text/words';

const MAX_TEXT_LENGTH = 2 ** 26;
export const MAX_LIST_LENGTH = 10_000_000;

class TooLarge extends RangeError {}

/** Throws `TooLarge` for a text or list that is past the limit. */
export function bounded<Given>(value: Given): Given {
  if (typeof value === 'string') boundText(value.length);
  else if (Array.isArray(value) && value.length > MAX_LIST_LENGTH)
    throw new TooLarge(`A list grew to more than ${number(MAX_LIST_LENGTH)} items, which is too large to simulate`);
  return value;
}

/** For a text that is about to be made. */
export function boundText(length: number): void {
  if (length > MAX_TEXT_LENGTH)
    throw new TooLarge(`A text grew to more than ${MAX_TEXT_LENGTH / 2 ** 20} MB, which is too large to simulate`);
}

/** Why a run failed with a `RangeError`, which is also what a full stack throws. */
export function describeOverflow(error: RangeError): string {
  return error instanceof TooLarge ? error.message : 'A value grew too large, or too deeply nested';
}

/** Each takes some hundred bytes once it is read, and only two in the text. */
export const MAX_CONTAINERS = 2_000_000;

/** Where a JSON text opens one object or list too many, if it does. */
export function excessContainerIn(json: string): number | undefined {
  if (json.length <= 2 * MAX_CONTAINERS) return undefined;
  for (let at = 0, opened = 0, isInString = false; at < json.length; at++) {
    const unit = json[at];
    if (unit === '"') isInString = !isInString;
    else if (unit === '\\') at++;
    else if (!isInString && (unit === '{' || unit === '[') && ++opened > MAX_CONTAINERS) return at;
  }
  return undefined;
}
