import { createContext, Script } from 'node:vm';
import { lazy } from '../shape/shape';

const context = lazy(() => createContext());
const call = lazy(() => new Script('work()'));

/** Breaks off work on this thread that takes too long, even inside a regular expression, and then gives `undefined`. */
export function beforeDeadline<Result>(seconds: number, work: () => Result): Result | undefined {
  try {
    return call().runInContext(Object.assign(context(), { work }), { timeout: seconds * 1000 }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context().work = undefined;
  }
}
