import { readDuration } from '../../data/time';
import { child, isTrue, wordOf, type YamlNode } from '../yaml';
import type { TaskRun } from './taskRun';

/** A `retry`, with the time that its waits would have taken. */
export class Retry {
  private waited = 0;

  private constructor(
    private readonly node: YamlNode,
    /** Whether it stands on the task itself. A worker knows of no other. */
    readonly isOwn: boolean,
  ) {}

  /** That of the task, else of the nearest parent, else of the flow. */
  static of({ task, place }: TaskRun): Retry | undefined {
    const holder = task.lineage.findLast((one) => one.property('retry'));
    const node = holder?.property('retry') ?? child(place.world.flow.node, 'retry');
    return node && new Retry(node, holder === task);
  }

  get startsNewExecution(): boolean {
    return this.word('behavior') === 'CREATE_NEW_EXECUTION';
  }

  get warns(): boolean {
    return this.isOwn && isTrue(child(this.node, 'warningOnRetry'));
  }

  get isEndless(): boolean {
    return this.maxAttempts === Infinity && this.duration('maxDuration') === undefined;
  }

  /** Whether there is another attempt after so many. The attempts themselves are taken to need no time. */
  waitAfter(attempts: number, random: () => number): boolean {
    this.waited += this.delay(attempts, random);
    return attempts < this.maxAttempts && this.waited < (this.duration('maxDuration') ?? Infinity);
  }

  private get maxAttempts(): number {
    return Number(this.word('maxAttempts') ?? this.word('maxAttempt') ?? Infinity);
  }

  private delay(attempts: number, random: () => number): number {
    const [interval = 0, least = 0, most = Infinity] = ['interval', 'minInterval', 'maxInterval'].map((key) =>
      this.duration(key),
    );
    const type = this.word('type');
    if (type === 'exponential')
      return Math.min(most, interval * Number(this.word('delayFactor') ?? 2) ** (attempts - 1));
    return type === 'random' ? least + random() * (most - least) : interval;
  }

  private duration(key: string): number | undefined {
    return readDuration(this.word(key) ?? '');
  }

  private word(key: string): string | undefined {
    return wordOf(child(this.node, key));
  }
}
