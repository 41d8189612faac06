import type { Expression, ExpressionOf, KestraVersion } from '../ast';
import type { Builtin } from './builtin';
import { CALENDAR_FUNCTIONS } from './calendar';
import { CONTEXT_FUNCTIONS } from './context';
import { DATA_FILTERS } from './dataFilters';
import { DATE_FILTERS, DATE_FUNCTIONS } from './dates';
import { ENCRYPTION_FUNCTIONS } from './encryption';
import { FILE_FILTERS, FILE_FUNCTIONS } from './files';
import { FUNCTIONS } from './functions';
import { NUMBER_FILTERS } from './numbers';
import { RANDOM_FUNCTIONS } from './random';
import { TESTS } from './tests';
import { TEXT_FILTERS } from './textFilters';

export type Invoking = ExpressionOf<'filter' | 'call' | 'test'>;

/** Everything that Kestra 1.3 or 2.0 registers. */
export const LIBRARY: Readonly<Record<Invoking['kind'], ReadonlyMap<string, Builtin>>> = {
  filter: new Map(
    Object.entries({ ...DATA_FILTERS, ...TEXT_FILTERS, ...NUMBER_FILTERS, ...DATE_FILTERS, ...FILE_FILTERS }),
  ),
  call: new Map(
    Object.entries({
      ...FUNCTIONS,
      ...CONTEXT_FUNCTIONS,
      ...RANDOM_FUNCTIONS,
      ...ENCRYPTION_FUNCTIONS,
      ...DATE_FUNCTIONS,
      ...CALENDAR_FUNCTIONS,
      ...FILE_FUNCTIONS,
    }),
  ),
  test: new Map(Object.entries(TESTS)),
};

/** The variables that Kestra gives a template. */
export const CONTEXT_VARIABLES: ReadonlySet<string> = new Set(
  'flow execution task taskrun parent parents outputs tasks inputs vars trigger labels envs globals kestra item files'.split(
    ' ',
  ),
);

export function isInvoking(expression: Expression): expression is Invoking {
  return expression.kind === 'filter' || expression.kind === 'call' || expression.kind === 'test';
}

export function builtinOf({ kind, name }: Invoking, version?: KestraVersion): Builtin | undefined {
  const builtin = LIBRARY[kind].get(name.text);
  return version && builtin?.only && builtin.only !== version ? undefined : builtin;
}
