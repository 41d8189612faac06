import type { TemplateSite } from '../../flow/flow';
import { taskTypeOf } from '../../flow/tasks';
import { CORE } from '../../flow/typeNames';
import type { Severity } from '../rule';

/** A template that cannot render is an error only where it is certain to be rendered. */
export function severityOfFailureIn({ owner, property }: TemplateSite): Severity {
  const isRendered = owner ? owner.type.startsWith(CORE) || taskTypeOf(owner) !== undefined : property === 'outputs';
  return isRendered ? 'error' : 'warning';
}
