import { coverageOf, type Way } from '../../features/testing/coverage';
import type { TestResult } from '../../features/testing/result';
import type { FoundFlow } from '../running/flowSearch';
import type { GroupResult } from './testRun';

export interface FlowCoverage extends FoundFlow {
  readonly ways: readonly Way[];
}

/** A flow's fixtures and the test suites that name it count together. */
export function coverageByFlow(ran: readonly GroupResult[]): FlowCoverage[] {
  const byFlow = new Map<string, { subject: FoundFlow; results: readonly TestResult[] }>();
  for (const { group, results } of ran) {
    const { subject } = group;
    if (!subject) continue;
    const key = `${subject.path}\0${subject.flow.node.start}`;
    byFlow.set(key, { subject, results: [...(byFlow.get(key)?.results ?? []), ...results] });
  }
  return [...byFlow.values()].map(({ subject, results }) => ({ ...subject, ways: coverageOf(subject.flow, results) }));
}
