import type { StepReport } from './report';

/** Past these, a round of a loop is kept only if something new happens in it. */
const MAX_ITERATIONS = 100;
const MAX_STEPS = 5000;
const MAX_TEXT = 32_000_000;

/** Hears of each step when it starts and when it ends, so that a run that is stopped has something to show. */
export type StepListener = (index: number, step: StepReport, hasEnded: boolean) => void;

/** The same for the runs of one task that end alike. */
export function outcomeKey({ subflow = '', id, state, error }: StepReport): string {
  return `${subflow} ${id} ${state} ${error !== undefined}`;
}

/** The steps of a run. It stays small however long a loop is, but has every state in which a task ended. */
export class Journal {
  readonly steps: StepReport[] = [];
  private readonly firstOfKind = new Map<string, StepReport>();
  /** Steps from here on may yet be left out, so nobody has heard of them. */
  private heldFrom = Infinity;
  private textLength = 0;

  constructor(
    private readonly listener?: StepListener,
    private readonly isThorough = false,
  ) {}

  start(step: StepReport): number {
    const index = this.steps.push(step) - 1;
    this.publish(index, false);
    return index;
  }

  publish(index: number, hasEnded: boolean): void {
    const step = this.steps[index];
    if (!step) return;
    if (step.subflow !== undefined) {
      // They point into another file.
      step.mark = undefined;
      step.observations.length = step.inlineValues.length = 0;
    }
    if (index < this.heldFrom) this.listener?.(index, step, hasEnded);
  }

  end(index: number, step: StepReport): void {
    const key = outcomeKey(step);
    if (!this.firstOfKind.has(key)) this.firstOfKind.set(key, step);
    if (index < this.heldFrom) {
      for (const text of [step.input, step.outputs, step.request?.body, ...step.logs])
        this.textLength += text?.length ?? 0;
    }
    this.publish(index, true);
  }

  /** Runs one round of something that repeats. */
  async round<Result>(index: number, action: () => Promise<Result>): Promise<Result> {
    const [from, kinds] = [this.steps.length, this.firstOfKind.size];
    const hasRoom = (index < MAX_ITERATIONS || this.isThorough) && from < MAX_STEPS && this.textLength < MAX_TEXT;
    if (hasRoom) return action();
    this.heldFrom = Math.min(this.heldFrom, from);
    const isOutermost = this.heldFrom === from;
    try {
      return await action();
    } finally {
      if (this.firstOfKind.size === kinds) {
        for (const step of this.steps.splice(from)) {
          const first = this.firstOfKind.get(outcomeKey(step));
          if (first) first.omitted = (first.omitted ?? 0) + 1;
        }
      }
      if (isOutermost) {
        this.heldFrom = Infinity;
        for (let kept = from; kept < this.steps.length; kept++) this.publish(kept, true);
      }
    }
  }

  /** Tells of the counts, which have grown since their steps ended. */
  close(): void {
    this.steps.forEach((step, index) => step.omitted && this.publish(index, true));
  }
}
