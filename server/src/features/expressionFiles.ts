/** An expression that is kept in a file is checked in a copy of the flow that has it written in. */
import { FlowFile } from '../flow/flow';
import { soleExpression } from '../pebble/ast';
import type { Finding } from '../rules/rule';
import { applyEdits, holds, replace, span, textOf, touches, type Edit, type Span } from '../text/span';
import { code } from '../text/words';

/** A plain name, or one of the flow's own namespace. */
const FILE_NAME = /^(?:nsfile:\/\/\/)?(?!.*\.\.)([^:\s]+)$/;
const MAX_LENGTH = 2 ** 18;

interface Inlay {
  readonly name: string;
  /** The call of `read`. */
  readonly call: Span;
  readonly edit: Edit;
}

export interface InlinedFile {
  readonly file: FlowFile;
  /** A finding in the copy, as one in the flow. */
  back<Found extends Finding>(finding: Found): Found;
}

/** `undefined` if no expression comes from a file that `read` gives. */
export function withExpressionFiles(
  original: FlowFile,
  read: (name: string) => string | undefined,
): InlinedFile | undefined {
  const inlays = [...inlaysOf(original, read)].sort((a, b) => a.edit.start - b.edit.start);
  if (inlays.length === 0) return undefined;
  const edits = inlays.map(({ edit }) => edit);
  const file = new FlowFile(applyEdits(original.text, edits), original.flows[0]?.versionSetting);
  let growth = 0;
  const placed = inlays.map((inlay) => {
    const start = inlay.edit.start + growth;
    growth += inlay.edit.text.length - (inlay.edit.end - inlay.edit.start);
    return { ...inlay, start, end: start + inlay.edit.text.length, growth };
  });
  const inlayAt = ({ start }: Span): (typeof placed)[number] | undefined => placed.find((one) => holds(one, start));
  const before = (offset: number): number => offset - (placed.findLast(({ end }) => end <= offset)?.growth ?? 0);
  const moved = (range: Span): Span => inlayAt(range)?.call ?? span(before(range.start), before(range.end));
  const lineOf = (offset: number): number => file.lines.positionAt(offset).line;
  return {
    file,
    back(finding) {
      const inlay = inlayAt(finding.span);
      const place = inlay && `${code(inlay.name)}, line ${lineOf(finding.span.start) - lineOf(inlay.start) + 1}: `;
      return {
        ...finding,
        span: moved(finding.span),
        reach: finding.reach && moved(finding.reach),
        message: (place ?? '') + finding.message,
        related: finding.related?.map((one) => ('span' in one ? { ...one, span: moved(one.span) } : one)),
        fixes: finding.fixes
          ?.filter((fix) => !fix.edits.some((edit) => placed.some((one) => touches(one, edit))))
          .map((fix) => ({ ...fix, edits: fix.edits.map((edit) => replace(moved(edit), edit.text)) })),
      };
    },
  };
}

function* inlaysOf(file: FlowFile, read: (name: string) => string | undefined): Generator<Inlay> {
  for (const { transforms, document } of file.flows) {
    if (document.problems.length > 0) continue;
    for (const { task, scalar, template } of transforms) {
      const call = soleExpression(template);
      if (call?.kind !== 'call' || call.name.text !== 'read' || call.args.length !== 1) continue;
      const path = call.args[0]?.value;
      const [, name] = (path?.kind === 'literal' && typeof path.value === 'string' && FILE_NAME.exec(path.value)) || [];
      const text = name === undefined ? undefined : read(name);
      const node = task.property('expression');
      if (!node || name === undefined || !text || text.length > MAX_LENGTH || text.includes('endverbatim')) continue;
      const written = span(node.start, node.start + textOf(file.text, node).trimEnd().length);
      const rendered = text + scalar.value.slice(scalar.value.trimEnd().length);
      const indent = ' '.repeat(file.lines.positionAt(node.start).character + 1);
      yield { name, call: scalar.toFile(call), edit: replace(written, quoted(rendered, indent)) };
    }
  }
}

/** A scalar with the lines of the text, which Pebble leaves as they are. */
function quoted(text: string, indent: string): string {
  const lines = (/\{[{%#]/.test(text) ? `{% verbatim %}${text}{% endverbatim %}` : text).split(/(?<=\n)/);
  return `"${lines.map((line) => JSON.stringify(line).slice(1, -1).replace(/^ /, '\\ ')).join(`\\\n${indent}`)}"`;
}
