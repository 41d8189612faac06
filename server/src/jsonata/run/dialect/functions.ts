/** The expressions that make a function of others. */
import { isFunction } from '../engineValues';
import { EngineError } from './failure';
import { arityOf, invoke, Native, revealed, type Callable, type Focus } from './native';

/** `$f(?, 1)`. Java leaves open each parameter that gets no value, not only those with `?`. */
export async function partial(wrapped: unknown, ...slots: unknown[]): Promise<Native> {
  const target = (await revealed(wrapped)) as Callable;
  const arity = arityOf(target);
  const given = Array.from({ length: target instanceof Native ? target.counts.most : arity }, (_, at) => slots[at]);
  const apply = (focus: Focus, [...args]: unknown[]): unknown =>
    invoke(
      focus,
      target,
      given.map((slot) => (slot === undefined ? args.shift() : slot)),
    );
  return new Native(apply, taking(given.filter((slot) => slot === undefined).length));
}

/** `~>`, unless a call follows it. */
export async function pipe(focus: Focus, value: unknown, wrapped: unknown): Promise<unknown> {
  const next = await revealed(wrapped);
  if (!isFunction(next)) throw new EngineError('T2006', { value: next });
  if (!isFunction(value)) return invoke(focus, next as Callable, [value]);
  const chained = async (caller: Focus, [argument]: unknown[]): Promise<unknown> =>
    invoke(caller, next as Callable, [await invoke(caller, value as Callable, [argument])]);
  return new Native(chained, taking(1));
}

/** `|…|…|`, which gives nothing for null. */
export function transformer(transform: Callable): Native {
  return new Native((focus, args) => (args[0] === null ? undefined : invoke(focus, transform, args)), taking(1));
}

function taking(count: number): Native['counts'] {
  return { least: count, most: count };
}
