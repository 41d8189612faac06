import { tryReadJson } from '../data/readJson';
import { isTransform, type Flow } from '../flow/flow';
import { TRANSFORM_VALUE } from '../flow/typeNames';
import { entryOf, type YamlEntry } from '../flow/yaml';
import { parseEmbedded } from '../jsonata/embedded';
import { lineBreakOf, lineEnd, lineStart } from '../text/lines';
import { quoted } from '../text/scalarEdits';
import { covers, matchAt, replace, span, textOf, touches, type Span } from '../text/span';
import type { Finding, Rule } from './rule';

export const unquotedExpression: Rule = {
  name: 'unquoted-expression',
  severity: 'error',
  mayRefuse: true,
  explanation: `YAML reads a value before JSONata or Pebble see it. Without quotes, \`{ … }\` is a YAML map and \`[ … ]\` a
list, \`*\` starts an alias, \`: \` ends a key, and \` #\` starts a comment. Often nothing fails: \`{ "id": order.id }\` becomes
the constant \`{"id": "order.id"}\`. The fix puts JSONata in a block and a template in quotes.`,
  example: `- id: reshape\n  type: ${TRANSFORM_VALUE}\n  from: "{{ trigger.body }}"\n  expression: { "id": order.id }\n`,
  explains: [
    'yaml-syntax',
    'yaml-alias',
    'jsonata-syntax',
    'pebble-syntax',
    'missing-property',
    'unbound-variable',
    'unknown-field',
    'operand-type',
  ],
  *check({ flow }) {
    const expressions = flow.tasks.filter(isTransform).flatMap((task) => entryOf(task.node, 'expression') ?? []);
    const found = expressions.flatMap((entry) => misreadJsonata(flow, entry) ?? []);
    yield* found;
    for (const node of flow.document.nodes) {
      const values =
        node.kind === 'map' ? node.entries.map(({ value }) => value) : node.kind === 'list' ? node.items : [];
      for (const value of values) {
        const isTemplate =
          value.kind === 'map' && value.entries[0]?.keyNode.kind === 'map' && flow.text.startsWith('{{', value.start);
        const isCut =
          value.kind === 'scalar' && value.text?.style === 'plain' && matchAt(/[ \t]+#\{\{/y, flow.text, value.end);
        if (
          (!isTemplate && !isCut) ||
          found.some((finding) => covers(finding.reach ?? finding.span, span(value.start, value.start)))
        )
          continue;
        const finding = misreadTemplate(flow, value, isTemplate);
        found.push(finding);
        yield finding;
      }
    }
  },
};

function misreadTemplate({ text }: Flow, value: Span, isMap: boolean): Finding {
  const line = text.slice(value.start, lineEnd(text, value.start));
  const written = span(value.start, value.start + line.replace(/\s+#\s(?:(?!\}\}).)*$|\s+$/, '').length);
  return {
    span: written,
    message: isMap
      ? 'YAML reads a value that starts with `{{` as a map, so Kestra cannot load the flow. Put it in quotes.'
      : 'YAML takes the `#` and all after it for a comment. Put the value in quotes.',
    severity: isMap ? 'error' : 'warning',
    isRefused: isMap,
    fixes:
      value.end > written.end
        ? []
        : [{ title: 'Put it in quotes', safe: isMap, edits: [replace(written, quoted(textOf(text, written)))] }],
  };
}

function misreadJsonata(flow: Flow, entry: YamlEntry): Finding | undefined {
  const { text } = flow;
  const { keyNode, value } = entry;
  const column = keyNode.start - lineStart(text, keyNode.start);
  const colon = keyNode.end + (matchAt(/[ \t]*:/y, text, keyNode.end)?.length ?? 0);
  // In a task written in brackets, the lines do not tell where the value ends.
  if (keyNode.kind !== 'scalar' || keyNode.text?.place.inBrackets) return undefined;
  const lines =
    matchAt(new RegExp(`.*(?:(?:\\s*\\n)(?: {${column + 1}}.*| {${column}}[)\\]}].*))*`, 'y'), text, colon) ?? '';
  const written = span(colon + lines.length - lines.trimStart().length, colon + lines.trimEnd().length);
  const source = textOf(text, written);
  if (written.end <= written.start || /^[|>][-+\d]*\s*(?:#.*)?$/m.test(source.split('\n', 1)[0] ?? ''))
    return undefined;

  const hasYamlError = flow.document.problems.some((problem) => touches(problem.span, written));
  const problemsIn = (candidate: string): number => parseEmbedded(candidate, flow.version).tree.problems.length;
  let cause: string;
  let end = written.end;
  if (value.kind === 'scalar' && !hasYamlError) {
    const rest = value.text?.style === 'plain' ? text.slice(value.end, written.end) : '';
    const isCut =
      /^\s+#(?:\$|\{\{)/.test(rest) ||
      (/^[ \t]+#/.test(rest) && problemsIn(value.text?.value ?? '') > 0 && problemsIn(source) === 0);
    if (!isCut) return undefined;
    cause = 'YAML takes the `#` and all after it for a comment, so JSONata gets only the start of this expression.';
  } else if (/^["']/.test(source) && problemsIn(source) > 0) {
    // A quoted scalar with a mistake in its quotes.
    return undefined;
  } else if (hasYamlError) {
    cause = 'YAML cannot read this expression without quotes, so Kestra cannot load the flow.';
  } else if (value.kind === 'alias') {
    cause = 'YAML reads a value that starts with `*` as an alias.';
    if (text.includes(`&${value.value}`)) return undefined;
  } else {
    end = Math.min(end, value.end);
    if (tryReadJson(text.slice(written.start, end)) !== undefined) return undefined;
    cause = source.startsWith('{{')
      ? 'YAML reads a value that starts with `{{` as a map, so Kestra cannot load the flow.'
      : `YAML reads this as a ${value.kind}, so JSONata gets its words as fixed text and not as an expression.`;
  }

  const isRefused = hasYamlError || source.startsWith('{{');
  const body = text.slice(written.start, end).trimEnd();
  const replaced = span(colon, written.start + body.length);
  const comment = span(replaced.end, lineEnd(text, replaced.end));
  const block = ` |${textOf(text, comment)}${lineBreakOf(text)}${indented(body, written.start - lineStart(text, written.start), column + 2, text.slice(colon, written.start).includes('\n'))}`;
  return {
    span: span(written.start, Math.min(replaced.end, lineEnd(text, written.start))),
    reach: span(keyNode.start, Math.max(replaced.end, comment.end)),
    message: `${cause} Put it in a \`|\` block.`,
    isRefused,
    fixes: [
      {
        title: isRefused ? 'Put it in a `|` block' : 'Put it in a `|` block, so that JSONata gets it as written',
        safe: isRefused,
        edits: [replace(span(colon, comment.end), block)],
      },
    ],
  };
}

/** Moves lines so that the least indented is at a column. The first has lost its own indentation. */
function indented(body: string, firstColumn: number, column: number, firstStartsLine: boolean): string {
  const [first = '', ...rest] = body.split('\n');
  const depths = rest.filter((line) => line.trim() !== '').map((line) => line.search(/\S/));
  const least = Math.min(...depths, firstStartsLine ? firstColumn : Infinity);
  const margin = ' '.repeat(column);
  return [margin + first, ...rest.map((line) => (line.trim() === '' ? line : margin + line.slice(least)))].join('\n');
}
