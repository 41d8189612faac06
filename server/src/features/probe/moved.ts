import { span } from '../../text/span';
import type { ProbeFinding } from './report';

/** Where findings are after an edit. One whose own text was changed is gone. */
export function movedFindings(findings: readonly ProbeFinding[], before: string, after: string): ProbeFinding[] {
  const shared = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shared && before[head] === after[head]) head++;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return findings.flatMap((finding) => {
    const { start, end } = finding.span;
    if (end <= head) return [finding];
    return start >= before.length - tail ? [{ ...finding, span: span(start + shift, end + shift) }] : [];
  });
}
