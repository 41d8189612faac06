/** Numbers as Java's `DecimalFormat` prints them. */
import { decimalOf, digitsOf, rounded, type Decimal } from './decimal';
import { toNumber, type Numeric } from './value';

export const US_SYMBOLS = {
  decimal: '.',
  grouping: ',',
  minus: '-',
  percent: '%',
  perMille: '‰',
  zero: '0',
  digit: '#',
  separator: ';',
  infinity: '∞',
  nan: 'NaN',
};
export type DecimalSymbols = typeof US_SYMBOLS;

/** Java refuses the pattern. */
export class PatternError extends Error {}

interface Layout {
  prefix: string;
  suffix: string;
  /** The part with the digits, in the symbols of `US_SYMBOLS`. */
  digits: string;
  exponentDigits: number;
  multiplier: number;
}

/** The pattern is written in `symbols` too. */
export function formatDecimal(number: Numeric, pattern: string, symbols: DecimalSymbols = US_SYMBOLS): string {
  const [positive, negative] = layoutsOf(pattern, symbols);
  const value = toNumber(number);
  if (Number.isNaN(value)) return symbols.nan;
  const isNegative = value < 0 || Object.is(value, -0);
  const hasOwnForm = negative && (negative.prefix !== positive.prefix || negative.suffix !== positive.suffix);
  const { prefix, suffix } = isNegative && hasOwnForm ? negative : positive;
  const scaled = typeof number === 'bigint' ? number * BigInt(positive.multiplier) : value * positive.multiplier;
  const body = Number.isFinite(Number(scaled)) ? printDigits(scaled, positive, symbols, pattern) : symbols.infinity;
  return (isNegative && !hasOwnForm ? symbols.minus : '') + prefix + body + suffix;
}

function layoutsOf(pattern: string, symbols: DecimalSymbols): [Layout, Layout | undefined] {
  const active = new Map([
    [symbols.decimal, '.'],
    [symbols.grouping, ','],
    [symbols.zero, '0'],
    [symbols.digit, '#'],
  ]);
  const blank = (): Layout => ({ prefix: '', suffix: '', digits: '', exponentDigits: 0, multiplier: 1 });
  const positive = blank();
  let layout = positive;
  let part: 'prefix' | 'digits' | 'suffix' = 'prefix';
  for (let index = 0; index < pattern.length; index++) {
    const unit = pattern.charAt(index);
    const digit = active.get(unit);
    if (digit !== undefined) {
      // Digits that stray into the suffix still count for the number.
      layout.digits += digit;
      part = 'digits';
    } else if (unit === 'E' && part === 'digits') {
      for (; pattern[index + 1] === symbols.zero; index++) layout.exponentDigits++;
      if (layout.exponentDigits === 0 || !/[0#]/.test(layout.digits)) throw malformed(pattern);
      part = 'suffix';
    } else if (unit === symbols.separator) {
      if (part === 'prefix' || layout !== positive) throw malformed(pattern);
      [layout, part] = [blank(), 'prefix'];
    } else {
      if (part === 'digits') part = 'suffix';
      let text = unit === '¤' ? '$' : unit;
      if (unit === "'") {
        const quoted = /^''|^'(?:[^']|'')*'/.exec(pattern.slice(index))?.[0];
        if (!quoted) throw malformed(pattern);
        text = quoted === "''" ? "'" : quoted.slice(1, -1).replaceAll("''", "'");
        index += quoted.length - 1;
      } else if (unit === symbols.percent || unit === symbols.perMille) {
        if (layout.multiplier !== 1) throw malformed(pattern);
        layout.multiplier = unit === symbols.percent ? 100 : 1000;
      }
      layout[part] += text;
    }
  }
  return [positive, layout === positive || layout.prefix + layout.digits === '' ? undefined : layout];
}

function printDigits(number: number | bigint, layout: Layout, symbols: DecimalSymbols, pattern: string): string {
  const { exponentDigits } = layout;
  // With no zero in the pattern, the digit next to the point is one.
  const written = layout.digits.includes('0') ? layout.digits : layout.digits.replace(/#(?=,*\.)|(?<=^\.)#/, '0');
  const [wholePart = '', fractionPart, extra] = written.split('.');
  const isWellFormed = /^[#,]*[0,]*$/.test(wholePart) && /^0*#*$/.test(fractionPart ?? '') && !wholePart.endsWith(',');
  if (!isWellFormed || extra !== undefined) throw malformed(pattern);
  const zerosIn = (part: string): number => part.split('0').length - 1;
  const [minWhole, maxWhole] = [zerosIn(wholePart), wholePart.replaceAll(',', '').length];
  const [minFraction, maxFraction] = [zerosIn(fractionPart ?? ''), pattern ? (fractionPart ?? '').length : 340];

  let decimal: Decimal;
  let exponent = 0;
  let leastFraction = minFraction;
  let leastWhole = minWhole;
  if (exponentDigits > 0) {
    const magnitudeOf = ({ units, scale }: Decimal): number =>
      units === 0n ? 1 : String(units).replace('-', '').length - scale;
    decimal = roundedAsJava(number, maxWhole + maxFraction - magnitudeOf(decimalOf(number)));
    // Optional digits before the point make the exponent a multiple of their count.
    const isEngineering = maxWhole > 1 && maxWhole > minWhole;
    const magnitude = magnitudeOf(decimal);
    if (decimal.units !== 0n)
      exponent = isEngineering ? Math.floor((magnitude - 1) / maxWhole) * maxWhole : magnitude - minWhole;
    decimal = { units: decimal.units, scale: decimal.scale + exponent };
    if (isEngineering) [leastWhole, leastFraction] = [1, minWhole + minFraction - (magnitude - exponent)];
  } else {
    decimal = roundedAsJava(number, maxFraction);
  }

  const digits = digitsOf(decimal);
  const fraction = digits[1].padEnd(leastFraction, '0');
  let whole = digits[0].padStart(fraction === '' ? Math.max(1, leastWhole) : leastWhole, '0');
  const groupSize = !pattern ? 3 : wholePart.includes(',') ? wholePart.length - 1 - wholePart.lastIndexOf(',') : 0;
  if (groupSize > 0 && exponentDigits === 0)
    whole = whole.replace(new RegExp(`\\B(?=(?:.{${groupSize}})+$)`, 'g'), ',');
  const showsPoint = fraction !== '' || fractionPart === '' || (fractionPart !== undefined && wholePart === '');
  const power = `E${exponent < 0 ? '-' : ''}${String(Math.abs(exponent)).padStart(exponentDigits, '0')}`;
  const local: Record<string, string> = { '.': symbols.decimal, ',': symbols.grouping, '-': symbols.minus, E: 'E' };
  return (whole + (showsPoint ? '.' : '') + fraction + (exponentDigits > 0 ? power : '')).replace(
    /./g,
    (unit) => local[unit] ?? String.fromCharCode(symbols.zero.charCodeAt(0) + Number(unit)),
  );
}

/** What looks like a half is rounded by the double's exact value: 2.675 is a little less than that. */
function roundedAsJava(number: number | bigint, places: number): Decimal {
  const printed = decimalOf(number);
  const isExact = typeof number === 'bigint' || printed.scale <= places;
  return rounded(isExact ? printed : decimalOf(number.toPrecision(100)), places);
}

function malformed(pattern: string): PatternError {
  return new PatternError(`Malformed pattern ${JSON.stringify(pattern)}`);
}
