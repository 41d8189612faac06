import { compileWithLibrary } from '../../library';

type Implementation = (...args: unknown[]) => unknown;

const loaded = new Map<string, Promise<Implementation>>();

/** A built-in as the `jsonata` package has it. */
export function original(name: string): Promise<Implementation> {
  const load = async (): Promise<Implementation> =>
    ((await compileWithLibrary(`$${name}`).evaluate(null)) as { implementation: Implementation }).implementation;
  if (!loaded.has(name)) loaded.set(name, load());
  return loaded.get(name) as Promise<Implementation>;
}
