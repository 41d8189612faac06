export interface Builtin {
  readonly name: string;
  /** As written in a call, such as `$round(number, precision?)`. */
  readonly usage: string;
  /** The fewest arguments that leave nothing to the context. */
  readonly required: number;
  readonly most: number;
  /** Whether the context stands in for a missing first argument. */
  readonly takesContext: boolean;
}

/** `~` marks a parameter that the context can stand in for, `?` an optional one and `…` any number more. */
const USAGES = `
  sum(numbers) count(array) max(numbers) min(numbers) average(numbers)
  string(~value, pretty?) length(~text) substring(~text, start, length?) substringBefore(~text, separator)
  substringAfter(~text, separator) lowercase(~text) uppercase(~text) trim(~text) pad(~text, width, character?)
  contains(~text, pattern) split(~text, separator, limit?) join(strings, separator?) match(~text, regex, limit?)
  replace(~text, pattern, replacement, limit?) eval(expression, context?)
  base64encode(~text) base64decode(~text) encodeUrl(~text) decodeUrl(~text) encodeUrlComponent(~text)
  decodeUrlComponent(~text)
  number(~value) abs(~number) floor(~number) ceil(~number) round(~number, precision?) power(~base, exponent)
  sqrt(~number) random() formatNumber(~number, picture, options?) formatBase(~number, radix?)
  formatInteger(~number, picture) parseInteger(~text, picture)
  boolean(~value) not(~value) exists(value) type(value) error(message?) assert(condition, message?)
  append(array, other) sort(array, comparator?) reverse(array) shuffle(array) distinct(array) zip(array…)
  keys(~object) lookup(~object, key) spread(~object) merge(objects) clone(~value)
  map(array, function) filter(array, function) single(array, function?) reduce(array, function, initial?)
  each(~object, function) sift(~object, function)
  now(picture?, timezone?) millis() toMillis(~timestamp, picture?) fromMillis(~number, picture?, timezone?)
`;

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [...USAGES.matchAll(/(\w+)\((.*?)\)/g)].map(([usage, name = '', list = '']) => {
    const parameters = list === '' ? [] : list.split(', ');
    return [
      name,
      {
        name,
        usage: `$${usage.replace('~', '')}`,
        required: parameters.filter((parameter) => !parameter.endsWith('?')).length,
        most: list.endsWith('…') ? Infinity : parameters.length,
        takesContext: list.startsWith('~'),
      },
    ];
  }),
);

/** The built-ins that call their second argument once or more for each item of their first. */
export const ITERATORS: ReadonlySet<string> = new Set(['map', 'filter', 'single', 'reduce', 'sort', 'each', 'sift']);
