import type jsonata from 'jsonata';

let library: typeof jsonata | undefined;

/** An expression as the `jsonata` package compiles it. Checks seldom need the package, so it loads on first use. */
export function compileWithLibrary(...args: Parameters<typeof jsonata>): jsonata.Expression {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Its callers cannot wait.
  library ??= require('jsonata') as typeof jsonata;
  return library(...args);
}
