/** The data that the steps of a run made, and which of it left the flow. */
import { readJson, tryReadJson } from '../../data/readJson';
import type { Value } from '../../data/value';
import { isTransform, type Flow } from '../../flow/flow';
import { outputReferencesOf } from '../../flow/outputReferences';
import type { RunReport, StepReport } from '../../flow/run/report';
import { taskTypeOf } from '../../flow/tasks';
import { CORE, SET_VARIABLES, TRANSFORM_VALUE } from '../../flow/typeNames';
import { lazy } from '../../shape/shape';
import { outcomeOf, type Outcome } from '../outcome';
import { nameOf } from '../steps';
import { isContainer, valueIn } from './spots';

const RELAYS = [`${CORE}debug.Return`, `${CORE}output.OutputValues`];
/** Tasks that run here, and keep what they are given. */
const STORES = [`${CORE}kv.Set`, `${CORE}storage.Write`, SET_VARIABLES];

export interface Product {
  /** The same for the product of the same step and round in another run. */
  readonly key: string;
  /** `undefined` for the flow's own outputs. */
  readonly step: StepReport | undefined;
  readonly part: 'result' | 'records' | 'body' | 'uri' | 'query' | 'headers' | 'outputs';
  readonly text: string;
  readonly value: () => Value | undefined;
  readonly isForwarded: boolean;
}

export interface Observed {
  readonly report: RunReport;
  readonly outcome: Outcome;
  /** In the order of the run. */
  readonly products: readonly Product[];
  /** The same for runs in which the same steps ran and ended alike. */
  readonly route: string;
  /** The same for runs in which nothing differs but what the steps were given. */
  readonly digest: string;
}

export function observe(flow: Flow, report: RunReport): Observed {
  const outcome = outcomeOf(flow, report);
  const { state, error, outputs } = report;
  const steps = report.steps.filter((step) => step.state !== 'SKIPPED');
  const forwarded = new Set<StepReport>(outcome.forwarded);
  const leaving = isAccepted(outcome) ? leavingResults(flow, steps, forwarded.size > 0) : new Set<string>();
  const rounds = new Map<string, number>();
  const products = steps.flatMap((step): Product[] => {
    const name = nameOf(step);
    const round = rounds.get(name) ?? 0;
    rounds.set(name, round + 1);
    const product = (part: Product['part'], text: string, read = readData): Product => ({
      key: `${name} ${round} ${part}`,
      step,
      part,
      text,
      value: lazy(() => read(text)),
      isForwarded: forwarded.has(step) || (step.subflow === undefined && leaving.has(step.id)),
    });
    const { request, records } = step;
    if (request && forwarded.has(step)) {
      const [address = '', ...query] = request.uri.split('?');
      const isForm = Object.values(request.headers).some((value) => value.includes('x-www-form-urlencoded'));
      return [
        product('body', request.body ?? '', isForm ? readForm : readData),
        product('uri', address),
        product('query', query.join('?'), readForm),
        product('headers', JSON.stringify(request.headers)),
      ];
    }
    if (request) return [product('body', request.body ?? '')];
    if (step.outputs === undefined) return [];
    if (records) return [product('records', `[${records.first.join()}]`)];
    if (step.type !== TRANSFORM_VALUE && !RELAYS.includes(step.type)) return [];
    return [product('result', step.outputs, (text) => valueIn(readJson(text), [step.resultKey ?? 'value']))];
  });
  if (outputs !== undefined) {
    const value = lazy(() => readJson(outputs));
    products.push({ key: 'outputs', step: undefined, part: 'outputs', text: outputs, value, isForwarded: true });
  }
  const route = [state, ...new Set(steps.map((step) => `${nameOf(step)} ${step.state}`))].join();
  // A download's outputs hold the length of the payload, and a mock's the payload itself.
  const seen = steps.map(({ id, request, logs, error: failure }) => [id, request, logs, failure]);
  const digest = JSON.stringify([route, error, seen, products.map(({ text }) => text)]);
  return { report, outcome, products, route, digest };
}

/** A run that needs a mock is followed as far as it goes. */
export function isAccepted({ kind }: Outcome): boolean {
  return kind === 'forwarded' || kind === 'succeeded' || kind === 'incomplete';
}

/** Text that is a JSON object or list counts as that. */
export function readData(text: string): Value | undefined {
  const value = /^\s*[[{]/.test(text) ? tryReadJson(text) : undefined;
  return isContainer(value) ? value : text;
}

function readForm(text: string): Value {
  return new Map(new URLSearchParams(text));
}

/**
 * The transforms whose results leave otherwise than in a request: through a task that is not simulated, such as a
 * database's, or a store. If nothing leaves at all, the results that no other transform takes stand for that.
 */
function leavingResults(flow: Flow, steps: readonly StepReport[], hasForwarded: boolean): Set<string> {
  const ran = new Set(steps.flatMap(({ id, subflow }) => (subflow === undefined ? id : [])));
  const called = new Set(steps.flatMap((step, index) => (steps[index + 1]?.subflow === undefined ? [] : step.id)));
  const transforms = flow.tasks.filter(isTransform).map(({ id }) => ({
    id,
    readers: outputReferencesOf(flow).flatMap(({ name, site }) => (name.text === id ? (site.owner ?? []) : [])),
  }));
  const stored = transforms.filter(({ readers }) =>
    readers.some(
      (task) =>
        ran.has(task.id) &&
        (!taskTypeOf(task) ||
          STORES.includes(task.type) ||
          (taskTypeOf(task)?.runsIn === 'subflow' && !called.has(task.id))),
    ),
  );
  const last = transforms.filter(({ readers }) => !readers.some(isTransform));
  return new Set((stored.length > 0 || hasForwarded ? stored : last).map(({ id }) => id));
}
