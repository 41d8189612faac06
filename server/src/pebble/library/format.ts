/** `String.format`, with the conversions for text and numbers. */
import { Double, type Value } from '../../data/value';
import { NotSimulated, PebbleError } from '../errors';
import { isCharacter, javaClass, javaString, widened } from '../java';

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d*)(?:\.(\d+))?([a-zA-Z%]?)/g;
const MAX_WIDTH = 100_000;
/** The flags that each conversion allows. */
const FLAGS: Readonly<Record<string, string>> = {
  s: '-',
  b: '-',
  c: '-',
  d: '-+ 0,(',
  f: '-+ 0,(',
  e: '-+ 0(',
  x: '-0',
  o: '-0',
  '%': '-',
  n: '',
};

interface Specifier {
  readonly conversion: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

export function javaFormat(format: string, values: readonly Value[]): string {
  let next = 0;
  return format.replace(SPECIFIER, (whole, ...groups: (string | undefined)[]) => {
    const [position, flags = '', width = '', precision, letter = ''] = groups;
    const conversion = /[SBCXE]/.test(letter) ? letter.toLowerCase() : letter;
    if (
      /[ahgt]/i.test(letter) ||
      /[#<]/.test(flags) ||
      /[+ (].*[xo]$/i.test(whole) ||
      Number(width) > MAX_WIDTH ||
      Number(precision) > 20
    ) {
      throw new NotSimulated(`\`${whole}\` is not simulated in \`format\`.`);
    }
    const specifier = { conversion, flags, width: Number(width), precision: precision ? Number(precision) : undefined };
    if (!isValid(specifier)) throw new PebbleError(`\`${whole}\` is not valid in a Java format`);
    if (conversion === 'n') return '\n';
    const value = conversion === '%' ? '%' : values[position ? Number(position) - 1 : next++];
    if (value === undefined) throw new PebbleError(`\`format\` has no argument for \`${whole}\``);
    const text = convert(value, specifier);
    if (text === undefined) throw new PebbleError(`\`${whole}\` does not take a ${javaClass(value)}`);
    const cased = conversion === letter ? text : text.toUpperCase();
    return flags.includes('-') ? cased.padEnd(specifier.width) : cased.padStart(specifier.width);
  });
}

function isValid({ conversion, flags, width, precision }: Specifier): boolean {
  const allowed = FLAGS[conversion];
  if (allowed === undefined || [...flags].some((flag) => !allowed.includes(flag))) return false;
  if (/(.).*\1|-.*0|0.*-|\+.* | .*\+/.test(flags) || (width === 0 ? /[-0]/.test(flags) : conversion === 'n'))
    return false;
  return precision === undefined || 'sbfe'.includes(conversion);
}

function convert(value: Value, specifier: Specifier): string | undefined {
  const { conversion, precision } = specifier;
  if (conversion === 'b') return String(value !== null && value !== false).slice(0, precision);
  if (value === null || 's%'.includes(conversion)) return javaString(value).slice(0, precision);
  if (conversion === 'c') {
    if (typeof value === 'number' && value >= 0 && value <= 0x10ffff) return String.fromCodePoint(value);
    return isCharacter(value) ? javaString(value) : undefined;
  }
  if ('fe'.includes(conversion)) return value instanceof Double ? decimal(widened(value), specifier) : undefined;
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  if (conversion === 'd') {
    const size = BigInt(value < 0 ? -value : value);
    return signed(size.toLocaleString('en-US', { useGrouping: specifier.flags.includes(',') }), value < 0, specifier);
  }
  const bits = BigInt.asUintN(typeof value === 'number' ? 32 : 64, BigInt(value));
  return signed(bits.toString(conversion === 'x' ? 16 : 8), false, specifier);
}

/** Java and `Intl` both round the printed digits half up, so 1.005 gives 1.01. */
function decimal(number: number, specifier: Specifier): string {
  if (!Number.isFinite(number)) throw new NotSimulated(`${number} is not simulated in \`format\`.`);
  const { conversion, flags, precision = 6 } = specifier;
  const digits = Math.abs(number).toLocaleString('en-US', {
    minimumFractionDigits: precision,
    maximumFractionDigits: precision,
    useGrouping: flags.includes(','),
    notation: conversion === 'e' ? 'scientific' : 'standard',
  });
  const text = digits.replace(
    /E(-?)(\d+)/,
    (_, minus: string, power: string) => `e${minus || '+'}${power.padStart(2, '0')}`,
  );
  return signed(text, number < 0 || Object.is(number, -0), specifier);
}

function signed(digits: string, isNegative: boolean, { flags, width }: Specifier): string {
  const [before = '', after = ''] = isNegative ? (flags.includes('(') ? '()' : '-') : (/[+ ]/.exec(flags) ?? []);
  return before + digits.padStart(flags.includes('0') ? width - before.length - after.length : 0, '0') + after;
}
