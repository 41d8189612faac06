import type { FlowFile } from '../flow/flow';
import { holds, span } from '../text/span';

const DIRECTIVE = /(?:#|\/\*)\s*jsonata-flows-ignore:[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/g;

export interface Ignore {
  silences(rule: string, offset: number): boolean;
}

/** A directive covers the next line that holds more than a comment, and the whole of a scalar that starts on it. */
export function ignoredRanges(file: FlowFile): Ignore[] {
  return [...file.text.matchAll(DIRECTIVE)].map(({ index, 1: list = '' }) => {
    const { lines, text } = file;
    const rules = list.split(',').map((rule) => rule.trim());
    const isSkipped = (number: number): boolean =>
      /^\s*(?:#(?!\$).*|\/\*.*\*\/\s*)?$/.test(text.slice(lines.line(number).start, lines.line(number).end));
    let next = lines.positionAt(index).line + 1;
    while (next < lines.count - 1 && isSkipped(next)) next++;
    const line = lines.line(next);
    const scalars =
      file.flowAt(index)?.document.nodes.filter((node) => node.kind === 'scalar' && holds(line, node.start)) ?? [];
    const covered = span(line.start, Math.max(line.end + 1, ...scalars.map(({ end }) => end)));
    return { silences: (rule, offset) => rules.includes(rule) && holds(covered, offset) };
  });
}
