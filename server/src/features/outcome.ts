/** What became of a payload, in the words of those who run a flow. */
import type { Flow } from '../flow/flow';
import { isFailure, type RunReport, type StepReport } from '../flow/run/report';
import { SLACK } from '../flow/typeNames';

/**
 * `forwarded`: the run succeeded and passed data on. `succeeded`: it passed none on. `rejected`: a Fail, an Assert or
 * an Exit stopped it. `filtered`: the trigger turned it away. `failed`: any other error. `incomplete`: it needs a mock.
 */
export const OUTCOMES = ['forwarded', 'succeeded', 'rejected', 'filtered', 'failed', 'incomplete'] as const;
export type OutcomeKind = (typeof OUTCOMES)[number];

/** A step that made a request. */
export type RequestStep = StepReport & Required<Pick<StepReport, 'request'>>;

export interface Outcome {
  readonly kind: OutcomeKind;
  /** The step that rejected, failed or needs a mock, unless that happened outside any step. */
  readonly step?: StepReport;
  /** One line on why, unless the run succeeded. */
  readonly reason?: string;
  /** The steps that failed by accident in a run that failed, those that handle a rejection too. */
  readonly crashes: readonly StepReport[];
  /** The requests that pass data on, whatever their answer was and however the run went on. */
  readonly forwarded: readonly RequestStep[];
  /** The messages for people, and the requests that `errors` makes. */
  readonly notified: readonly RequestStep[];
}

/** The webhooks of chat and paging services, and secrets that are named for one. */
const CHAT_ADDRESS =
  /^(?:https?:\/\/(?:hooks\.slack\.com|slack\.com\/api\/chat|discord(?:app)?\.com\/api|[\w.-]*webhook\.office\.com|chat\.googleapis\.com|api\.telegram\.org|events\.pagerduty\.com|ntfy\.sh)|<(?:secret|env|global):[^>]*(?:slack|discord|teams_webhook|telegram|pagerduty))/i;

export function outcomeOf(flow: Flow, report: RunReport): Outcome {
  const { state, steps } = report;
  const { forwarded, notified } = requestsOf(flow, steps);
  const failures = isFailure(state) ? failuresIn(steps) : [];
  const crashes = failures.filter(({ isRejection }) => !isRejection);
  const ending = (kind: OutcomeKind, step?: StepReport): Outcome => {
    const reason = step?.summary ?? report.error ?? report.reason;
    return { kind, step, reason, crashes, forwarded, notified };
  };
  if (state === 'FILTERED') return ending('filtered');
  if (state === 'INCOMPLETE')
    return ending(
      'incomplete',
      steps.findLast((step) => step.state === 'UNSIMULATED' && step.error !== undefined),
    );
  if (!isFailure(state)) return ending(forwarded.some(({ error }) => error === undefined) ? 'forwarded' : 'succeeded');
  const [first] = failures;
  // Before the first step, only one of the flow's `checks` is deliberate.
  return ending((first ? first.isRejection : report.mark?.isDeliberate) ? 'rejected' : 'failed', first);
}

/** A request that only asks for something is neither. */
function requestsOf(flow: Flow, steps: readonly StepReport[]): Pick<Outcome, 'forwarded' | 'notified'> {
  const forwarded: RequestStep[] = [];
  const notified: RequestStep[] = [];
  let own: StepReport | undefined;
  for (const step of steps) {
    if (step.subflow === undefined) own = step;
    if (!hasRequest(step)) continue;
    const { method, uri, body } = step.request;
    const isHandler = own && flow.task(own.id)?.lineage.some(({ branch }) => branch === 'errors');
    if (step.type === SLACK || isHandler || CHAT_ADDRESS.test(uri)) notified.push(step);
    else if (body !== undefined || !/^(?:GET|HEAD|OPTIONS)$/i.test(method)) forwarded.push(step);
  }
  return { forwarded, notified };
}

function hasRequest(step: StepReport): step is RequestStep {
  return step.request !== undefined;
}

/** The steps that failed by themselves, and whose failure no step around them allowed. */
function failuresIn(steps: readonly StepReport[]): StepReport[] {
  const failures: StepReport[] = [];
  const around: StepReport[] = [];
  for (const step of steps) {
    around.length = step.depth;
    if (isFailure(step.state) && around.every(({ state }) => isFailure(state))) {
      const last = failures.at(-1);
      if (last && around.includes(last)) failures.pop();
      failures.push(step);
    }
    around.push(step);
  }
  return failures;
}
