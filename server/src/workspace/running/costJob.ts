/** The job that counts the steps of some expressions on a growing input. */
import { measureCost, type Measurements } from '../../jsonata/cost/measure';
import type { JobContext } from '../worker/job';

export interface CostRequest {
  readonly expressions: readonly string[];
  /** As JSON. */
  readonly input: string;
}

/** Its progress is the share of the work that is done. */
export function costJob({ expressions, input }: CostRequest, context: JobContext<number>): Promise<Measurements> {
  return measureCost(expressions, input, (done) => {
    context.renew();
    context.progress(done);
  });
}
