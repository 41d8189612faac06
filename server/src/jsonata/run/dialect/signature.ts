/** Checks the arguments of a call as the Java engine does: to it, null is a missing value of any type. */
import { isFunction, isNumber, plain } from '../engineValues';
import { EngineError } from './failure';

const PLURALS: Readonly<Record<string, string>> = {
  n: 'numbers',
  s: 'strings',
  o: 'objects',
  b: 'booleans',
  a: 'arrays',
  f: 'functions',
};
const ACCEPTED: Readonly<Record<string, string>> = { a: 'asnbfom', x: 'asnbfom', j: 'asnbom', f: 'f' };

interface Parameter {
  /** A letter, or letters in parentheses. */
  readonly type: string;
  readonly itemType: string | undefined;
  /** Matches the letters of the arguments that it takes. */
  readonly pattern: string;
  readonly takesContext: boolean;
}

export class Signature {
  readonly parameters: readonly Parameter[];
  /** How many arguments a function such as `$map` gives it. */
  readonly arity: number;
  /** For each run of argument types that was seen, how many of them each parameter takes. */
  private readonly shares = new Map<string, readonly number[]>();

  /** Such as `<s-nn?:s>`. */
  constructor(readonly definition: string) {
    let flat = definition.slice(1, -1);
    // Only the first letter of an item type counts.
    const nested = /<([^<>]?)[^<>]*>/;
    while (nested.test(flat)) flat = flat.replace(nested, (_, first: string) => first.toUpperCase());
    this.parameters = [...flat.replace(/:.*/, '').matchAll(/([a-z]|\(\w*\))([^a-z(?+-]?)([?+-]*)/g)].map(
      ([, type = '', itemType, marks = '']) => ({
        type,
        itemType: itemType?.toLowerCase() || undefined,
        pattern: `[${ACCEPTED[type] ?? `${type}m`}]${marks.replace('-', '?')}`,
        takesContext: marks.includes('-'),
      }),
    );
    this.arity = this.parameters.filter(({ pattern }) => !pattern.includes('?')).length;
  }

  /** The arguments as the function gets them: with the context for a missing one, and a lone item as a list. */
  validate(args: readonly unknown[], context: unknown): unknown[] {
    let letters = '';
    for (const argument of args) letters += letterOf(argument);
    const shares = this.shares.get(letters) ?? this.share(letters, args);
    const checked: unknown[] = [];
    let next = 0;
    for (let index = 0; index < shares.length; index++) {
      const parameter = this.parameters[index] as Parameter;
      const share = shares[index] ?? 0;
      if (share === 0 && parameter.takesContext) {
        if (!parameter.pattern.includes(letterOf(context))) throw new EngineError('T0411', { index: next + 1 });
        checked.push(context);
      }
      for (const end = next + (share || Number(!parameter.takesContext)); next < end; next++) {
        checked.push(parameter.type === 'a' ? asList(args[next], parameter.itemType, next) : args[next]);
      }
    }
    return checked;
  }

  private share(letters: string, args: readonly unknown[]): readonly number[] {
    const groups = this.parameters.map(({ pattern }) => `(${pattern})`);
    const match = new RegExp(`^${groups.join('')}$`).exec(letters);
    if (!match) {
      const fitting = groups.map((_, count) => new RegExp(`^${groups.slice(0, count + 1).join('')}`).exec(letters));
      const index = Math.max(0, ...fitting.map((start) => start?.[0].length ?? 0));
      throw new EngineError('T0410', { index: index + 1, value: args[index] });
    }
    const shares = match.slice(1).map(({ length }) => length);
    this.shares.set(letters, shares);
    return shares;
  }
}

function asList(argument: unknown, itemType: string | undefined, index: number): unknown[] | undefined {
  if (argument === undefined || argument === null) return undefined;
  const items = Array.isArray(argument) ? (argument as unknown[]) : plain([argument]);
  if (itemType && items.some((item) => letterOf(item) !== itemType)) {
    throw new EngineError('T0412', { index: index + 1, value: argument, type: PLURALS[itemType] });
  }
  return items;
}

function letterOf(value: unknown): string {
  if (typeof value === 'string') return 's';
  if (isNumber(value)) return 'n';
  if (typeof value === 'boolean') return 'b';
  if (value === undefined || value === null) return 'm';
  return Array.isArray(value) ? 'a' : isFunction(value) ? 'f' : 'o';
}
