/** An exact decimal number: `units` divided by ten to the power of `scale`. */
export interface Decimal {
  readonly units: bigint;
  readonly scale: number;
}

/** The decimal that a finite number prints as. */
export function decimalOf(number: number | bigint | string): Decimal {
  const [mantissa = '', exponent = '0'] = String(number).split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { units: BigInt(whole + fraction), scale: fraction.length - Number(exponent) };
}

/** Rounds to so many places, and a half to the even neighbour. */
export function rounded({ units, scale }: Decimal, places: number): Decimal {
  if (scale <= places) return { units, scale };
  const size = units < 0n ? -units : units;
  if (scale - places > String(size).length) return { units: 0n, scale: 0 };
  const step = 10n ** BigInt(scale - places);
  const [kept, twiceRest] = [size / step, 2n * (size % step)];
  const result = twiceRest > step || (twiceRest === step && kept % 2n === 1n) ? kept + 1n : kept;
  return { units: units < 0n ? -result : result, scale: places };
}

/** The digits before and after the point, without a sign and without zeros at either end. */
export function digitsOf({ units, scale }: Decimal): [string, string] {
  const digits = (String(units).replace('-', '') + '0'.repeat(Math.max(0, -scale))).padStart(scale, '0');
  const point = digits.length - Math.max(0, scale);
  return [digits.slice(0, point).replace(/^0+/, ''), digits.slice(point).replace(/0+$/, '')];
}
