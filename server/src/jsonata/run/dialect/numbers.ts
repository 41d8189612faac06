import { decimalOf, rounded } from '../../../data/decimal';
import { formatDecimal, US_SYMBOLS, type DecimalSymbols } from '../../../data/decimalFormat';
import { Double } from '../../../data/value';
import { entriesOf, ExactNumber, numericOf, type EngineObject, type Num } from '../engineValues';
import { EngineError, given } from './failure';
import { caveat, stateOf, type Builtin, type Builtins } from './native';
import { computed } from './operators';
import { original } from './originals';

const OPTIONS: ReadonlyMap<string, keyof DecimalSymbols> = new Map([
  ['decimal-separator', 'decimal'],
  ['grouping-separator', 'grouping'],
  ['infinity', 'infinity'],
  ['minus-sign', 'minus'],
  ['NaN', 'nan'],
  ['percent', 'percent'],
  ['per-mille', 'perMille'],
  ['zero-digit', 'zero'],
  ['digit', 'digit'],
  ['pattern-separator', 'separator'],
]);
/** The pictures on which the package and the Java engine were found to agree. */
const KNOWN_INTEGER_PICTURE = /^(?:#*0+|#*(?:,#{3})*,(?:##0|#00|000)|1|0*1|[AaIiWw]|Ww)(?:;o)?$/;

export const NUMBER_FUNCTIONS: Builtins = {
  sum: { signature: '<a<n>:n>', apply: (numbers: Num[]) => computed(sum(numbers)) },
  average: { signature: '<a<n>:n>', apply: (numbers: Num[]) => computed(sum(numbers) / numbers.length) },
  max: extreme(Math.max),
  min: extreme(Math.min),
  abs: ofNumber(Math.abs),
  floor: ofNumber(Math.floor),
  ceil: ofNumber(Math.ceil),
  sqrt: ofNumber((value) => {
    if (value < 0) throw new EngineError('D3060', { value, index: 1 });
    return Math.sqrt(value);
  }),
  power: {
    signature: '<n-n:n>',
    apply(base: Num, exponent?: Num) {
      const result = Number(base) ** Number(given(exponent, 2));
      if (!Number.isFinite(result)) throw new EngineError('The result of `$power` is not a finite number');
      return computed(result);
    },
  },
  round: { signature: '<n-n?:n>', apply: (number: Num, places: Num = 0) => round(number, Math.trunc(Number(places))) },
  random: {
    signature: '<:n>',
    takesNothing: true,
    apply() {
      return stateOf(this).random();
    },
  },
  number: { signature: '<(nsb)-:n>', apply: toNumber },
  formatNumber: { signature: '<n-so?:s>', apply: formatNumber },
  formatBase: {
    signature: '<n-n?:s>',
    apply(number: Num, base: Num = 10) {
      const radix = Math.trunc(Number(base));
      if (radix < 2 || radix > 36) throw new EngineError('D3100', { value: radix, index: 2 });
      return asLong(round(number, 0) ?? 0).toString(radix);
    },
  },
  formatInteger: {
    signature: '<n-s:s>',
    async apply(number: Num, picture?: string) {
      const integer = asLong(number);
      const isPadded = /^#*0+$/.test(given(picture, 2));
      const width = picture?.replaceAll('#', '').length ?? 0;
      if (isPadded) return String(integer).replace(/\d+/, (digits) => digits.padStart(width, '0'));
      if (!KNOWN_INTEGER_PICTURE.test(picture ?? '') || integer <= 0n || integer > 1e15)
        caveat(this, `Kestra's \`$formatInteger\` may differ with this number and the picture \`${picture}\`.`);
      return (await original('formatInteger'))(Number(integer), picture);
    },
  },
  parseInteger: {
    signature: '<s-s:n>',
    async apply(text: string, picture?: string) {
      if (picture !== '#' && /^[#,]*0+$/.test(picture ?? '0')) {
        // Java reads as much of a number as there is, and gives nothing if there is none.
        const [start = ''] = /^-?[\d,]*(?:\.\d*)?/.exec(text) ?? [];
        const digits = picture && !picture.includes(',') ? start.replace(/,.*/, '') : start.replaceAll(',', '');
        return /\d/.test(digits) ? computed(Number(digits)) : undefined;
      }
      caveat(this, `Kestra's \`$parseInteger\` may differ with the picture \`${picture}\`.`);
      return (await original('parseInteger'))(text, picture);
    },
  },
};

/** Java's `longValue`. */
export function asLong(number: Num): bigint {
  const numeric = numericOf(number);
  if (!(numeric instanceof Double)) return BigInt.asIntN(64, BigInt(numeric));
  const { value } = numeric;
  return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : value < 0 ? -(2n ** 63n) : 2n ** 63n - 1n;
}

/** Java's streams carry the rounding error along, so 0.1 + 0.2 + 0.3 is 0.6. */
function sum(numbers: readonly Num[]): number {
  let [total, error] = [0, 0];
  for (const number of numbers) {
    const term = Number(number) - error;
    const next = total + term;
    error = next - total - term;
    total = next;
  }
  return Number.isFinite(total) ? total - error : Infinity;
}

function round(number: Num, places: number): number | undefined {
  if (Math.abs(places) > 1e8) throw new EngineError('The precision is out of range', { index: 2 });
  if (typeof number === 'number' && places >= 0 && Number.isInteger(number)) return number;
  const numeric = numericOf(number);
  const { units, scale } = rounded(decimalOf(numeric instanceof Double ? numeric.value : numeric), places);
  return computed(Number(`${units}e${-scale}`));
}

function extreme(pick: (a: number, b: number) => number): Builtin {
  return {
    signature: '<a<n>:n>',
    apply: (numbers: Num[]) =>
      numbers.length === 0 ? undefined : computed(numbers.map(Number).reduce((a, b) => pick(a, b))),
  };
}

function ofNumber(compute: (value: number) => number): Builtin {
  return { signature: '<n-:n>', apply: (number: Num) => computed(compute(Number(number))) };
}

/** Text goes through `Double.valueOf`, which takes spaces, a sign and a `d` or `f` at the end. */
function toNumber(value: Num | string | boolean | null): unknown {
  if (value === null) throw new EngineError('T0410', { index: 1, value });
  if (typeof value !== 'string') return typeof value === 'boolean' ? Number(value) : value;
  const [radixForm, sign, digits] =
    /^(?:0x(?=[-+]?[\da-fA-F]+$)|0B(?=[-+]?[01]+$)|0O(?=[-+]?[0-7]+$))([-+]?)(.*)/.exec(value) ?? [];
  if (radixForm) {
    const integer = BigInt(value.slice(0, 2) + digits) * (sign === '-' ? -1n : 1n);
    if (BigInt.asIntN(64, integer) === integer)
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : new ExactNumber(integer);
  }
  const [, number] =
    /^[\0- ]*([-+]?(?:NaN|Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[dDfF]?))[\0- ]*$/.exec(value) ?? [];
  if (number === undefined) throw new EngineError('D3030', { value, index: 1 });
  return computed(parseFloat(number));
}

function formatNumber(number: Num, picture: string | undefined, options: EngineObject | undefined): string {
  const symbols = { ...US_SYMBOLS };
  for (const [name, symbol] of options ? entriesOf(options) : []) {
    const key = OPTIONS.get(name);
    const isLong = key === 'infinity' || key === 'nan' || key === 'perMille';
    if (!key || typeof symbol !== 'string' || symbol === '' || (symbol.length > 1 && !isLong))
      throw new EngineError(`Kestra's \`$formatNumber\` does not take this value for \`${name}\``, { index: 3 });
    symbols[key] = key === 'perMille' ? symbol.charAt(0) : symbol;
  }
  const pattern = given(picture, 2);
  if (pattern.includes(',,')) throw new EngineError('D3089', { index: 2 });
  if (pattern.includes('%') && pattern.includes('e')) throw new EngineError('D3092', { index: 2 });
  // Every `e` of the picture is taken for an exponent's, in words too.
  const text = formatDecimal(numericOf(number), pattern.replace(/[1-9]/g, '0').replaceAll('e', 'E'), symbols);
  return pattern.includes('e') ? text.replaceAll('E', 'e') : text;
}
