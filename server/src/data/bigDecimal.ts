import { decimalOf } from './decimal';
import { Double } from './value';

/** A number with a fraction as Kestra reads it from Ion: Java's BigDecimal, which keeps every digit. */
export class BigDecimal extends Double {
  /** Its value is `unscaled` times ten to the power of `exponent`. */
  constructor(
    readonly unscaled: bigint,
    readonly exponent: number,
  ) {
    super(Number(`${unscaled}e${exponent}`));
  }

  /** The shortest one that stands for a finite number. */
  static of(number: number): BigDecimal {
    const { units, scale } = decimalOf(number.toExponential());
    return new BigDecimal(units, -scale);
  }

  /** Without the zeros at its end, which Kestra drops when it hands a record to JSONata. */
  stripped(): BigDecimal {
    if (this.unscaled === 0n) return new BigDecimal(0n, 0);
    const zeros = String(this.unscaled).length - String(this.unscaled).replace(/0+$/, '').length;
    return zeros === 0 ? this : new BigDecimal(this.unscaled / 10n ** BigInt(zeros), this.exponent + zeros);
  }

  /** As Java prints it: `1.10`, `5`, `1E+2`, `1.2E-7`. It is also a JSON number. */
  override toString(): string {
    const sign = this.unscaled < 0n ? '-' : '';
    const digits = String(this.unscaled).slice(sign.length);
    const size = digits.length - 1 + this.exponent;
    if (this.exponent === 0) return sign + digits;
    if (this.exponent > 0 || size < -6)
      return `${sign}${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}E${size < 0 ? '' : '+'}${size}`;
    const padded = digits.padStart(1 - this.exponent, '0');
    return `${sign}${padded.slice(0, this.exponent)}.${padded.slice(this.exponent)}`;
  }
}
