import { BUILTIN_TABLE } from './builtinTable';

export interface Parameter {
  /** With `?` or `…` if it has one. */
  readonly name: string;
  /** Kinds joined by `|`, a kind with `[]`, `list` or `any`. */
  readonly type: string;
}

export interface Builtin {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly returns: string;
  readonly about: string;
  /** As written in a call, such as `$round(number, precision?)`. */
  readonly usage: string;
  /** The fewest arguments that leave nothing to the context. */
  readonly required: number;
  readonly most: number;
  /** Whether the context stands in for a missing first argument. */
  readonly takesContext: boolean;
}

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [...BUILTIN_TABLE.matchAll(/^(\w+)\((.*?)\): (\S+) — (.*)$/gm)].map(
    ([, name = '', list = '', returns = '', about = '']) => {
      const parameters = [...list.matchAll(/([\w?…]+): ([^,]+)/g)].map(([, label = '', type = '']) => ({
        name: label,
        type,
      }));
      return [
        name,
        {
          name,
          parameters,
          returns,
          about,
          usage: `$${name}(${parameters.map((parameter) => parameter.name).join(', ')})`,
          required: parameters.filter((parameter) => !parameter.name.endsWith('?')).length,
          most: list.includes('…') ? Infinity : parameters.length,
          takesContext: list.startsWith('~'),
        },
      ];
    },
  ),
);

/** The built-ins that call their second argument once or more for each item of their first. */
export const ITERATORS: ReadonlySet<string> = new Set(['map', 'filter', 'single', 'reduce', 'sort', 'each', 'sift']);

/** The built-ins that make one value of a list of numbers or strings. */
export const AGGREGATES: ReadonlySet<string> = new Set('sum max min average join'.split(' '));
