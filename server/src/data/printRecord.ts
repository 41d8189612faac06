/** One value on one line, in Ion as Kestra spells it or in JSON. It is made for millions of calls. */
import { BigDecimal } from './bigDecimal';
import { printJson, printNumber } from './print';
import { Double, type Value } from './value';

export type RecordFormat = 'ion' | 'json';

interface Spelling {
  key(key: string): string;
  string(text: string): string;
  fraction(number: Double): string;
}

const MAX_LABELS = 10_000;
/* eslint-disable no-control-regex -- These are what Ion escapes. */
const [IN_STRING, IN_SYMBOL] = [/["\\\x00-\x1f\x7f-\x9f]/g, /['\\\x00-\x1f\x7f-\x9f]/g];
const NOT_VERBATIM = /["\\\x00-\x1f\x7f-\x9f\ud800-\udfff]/;
/* eslint-enable no-control-regex */
const ESCAPES = new Map([...'\0\x07\b\t\n\v\f\r"\'\\'].map((raw, index) => [raw, `\\${'0abtnvfr"\'\\'[index]}`]));

const SPELLINGS: Record<RecordFormat, Spelling> = {
  ion: {
    key: (key) =>
      /^(?!(?:null|true|false|nan|\$\d+)$)[A-Za-z_$][\w$]*$/.test(key) ? key : `'${key.replace(IN_SYMBOL, escaped)}'`,
    string: (text) => `"${text.replace(IN_STRING, escaped)}"`,
    fraction: (number) => (number instanceof BigDecimal ? ionDecimal(number) : ionFloat(number)),
  },
  json: {
    key: (key) => printJson(key),
    string: (text) => printJson(text),
    fraction: (number) => {
      return Number.isFinite(number.value) ? printNumber(number) : printJson(number);
    },
  },
};

export class RecordPrinter {
  private readonly spelling: Spelling;
  /** Records mostly have the same keys. */
  private readonly labels = new Map<string, string>();

  constructor(
    format: RecordFormat,
    private readonly options: {
      readonly dropNulls?: boolean;
      /** What to print in place of a number with a fraction: another number, or its digits. */
      readonly restore?: (number: Double) => Double | string;
    } = {},
  ) {
    this.spelling = SPELLINGS[format];
  }

  print(value: Value): string {
    if (typeof value === 'string') return NOT_VERBATIM.test(value) ? this.spelling.string(value) : `"${value}"`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Double) {
      const number = this.options.restore?.(value) ?? value;
      return typeof number === 'string' ? number : this.spelling.fraction(number);
    }
    let text = '';
    if (Array.isArray(value)) {
      for (const item of value) text += text === '' ? this.print(item) : `,${this.print(item)}`;
      return `[${text}]`;
    }
    for (const [key, member] of value) {
      if (member === null && this.options.dropNulls) continue;
      text += (text === '' ? '' : ',') + (this.labels.get(key) ?? this.label(key)) + this.print(member);
    }
    return `{${text}}`;
  }

  private label(key: string): string {
    const label = `${this.spelling.key(key)}:`;
    if (this.labels.size < MAX_LABELS) this.labels.set(key, label);
    return label;
  }
}

function escaped(character: string): string {
  return ESCAPES.get(character) ?? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

/** Such as `9.99`, `5.`, `1d2` and `12d-8`. */
function ionDecimal(decimal: BigDecimal): string {
  const text = String(decimal);
  if (text.includes('E')) return `${decimal.unscaled}d${decimal.exponent}`;
  return decimal.exponent === 0 ? `${text}.` : text;
}

/** A float always has an exponent: `9.99e0`, `5e0`, `1.0E21`. */
function ionFloat(number: Double): string {
  const { value } = number;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? '+inf' : '-inf';
  const text = printNumber(number);
  return text.includes('E') ? text : `${text.replace(/\.0$/, '')}e0`;
}
