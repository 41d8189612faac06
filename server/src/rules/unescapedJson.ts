import type { TypedSite } from '../flow/types/flowTypes';
import { CORE, SLACK, TRANSFORM_VALUE } from '../flow/typeNames';
import { wordOf } from '../flow/yaml';
import { isCompound, type Expression, type Statement } from '../pebble/ast';
import { witnesses } from '../shape/worlds';
import { covers, replace, span, textOf, type Span } from '../text/span';
import { fixIn, type Finding, type Fix, type Rule } from './rule';
import { isAlways } from './support/evidence';
import { pebbleString, quote, soundTemplates, withFilter } from './support/typed';

type Print = Extract<Statement, { kind: 'print' }>;

export const unescapedJson: Rule = {
  name: 'unescaped-json',
  severity: 'warning',
  explanation: `Text from a payload is pasted into JSON as it is. One quote, backslash or line break in it breaks the JSON: a Slack step and a
transform fail, and an HTTP request is sent broken. \`toJson\` writes the quotes and the escapes. For Slack, \`messageText\` needs neither.`,
  example: `- id: notify\n  type: ${SLACK}\n  url: "{{ secret('SLACK') }}"\n  payload: |\n    { "text": "New: {{ trigger.body.title }}" }\n`,
  payloads: [{ title: 'Pipe' }],
  *check({ types }) {
    for (const typed of soundTemplates(types)) {
      const { owner, property, scalar, template } = typed.site;
      const node = owner?.property(property);
      const isBody =
        property === 'body' &&
        owner?.type === `${CORE}http.Request` &&
        /json/.test(wordOf(owner.property('contentType')) ?? 'json');
      const isJson =
        isBody ||
        (property === 'payload' && owner?.type === SLACK) ||
        (property === 'from' && owner?.type === TRANSFORM_VALUE);
      if (!isJson || !node) continue;
      const prints = template.body.filter((part) => part.kind === 'print');
      if (node.kind !== 'scalar') {
        // Written as YAML, it becomes JSON before it is rendered, so each template is inside quotes.
        const risky = prints.find(({ value }) => isRisky(value, typed));
        if (risky) yield report(risky.value, typed, []);
      } else if (/^\s*(?:\[|\{(?![{%#]))/.test(scalar.value)) {
        yield* checkJson(prints, typed);
      }
    }
  },
};

function* checkJson(prints: readonly Print[], typed: TypedSite): Generator<Finding> {
  const { scalar, template } = typed.site;
  const text = template.tags.reduce(
    (sofar, tag) => sofar.slice(0, tag.start) + '_'.repeat(tag.end - tag.start) + sofar.slice(tag.end),
    scalar.value,
  );
  const strings = [...text.matchAll(/"(?:[^"\\]|\\.)*"/gs)].map((found) =>
    span(found.index, found.index + found[0].length),
  );
  for (const string of strings) {
    const inside = prints.filter((print) => covers(string, print));
    const risky = inside.find(({ value }) => isRisky(value, typed));
    if (risky) yield report(risky.value, typed, asOneValue(string, inside, typed));
  }
  for (const { value } of prints.filter((print) => !strings.some((string) => covers(string, print)))) {
    const type = typed.types.get(value);
    if (
      !isAlways(type, 'string') ||
      type.string?.encodes ||
      !type.origins ||
      [...(type.string?.literals.keys() ?? [])].some((sample) => /^\s*[-\d[{]/.test(sample))
    )
      continue;
    const fix = fixIn(scalar, 'Add `| toJson`', withFilter(value, 'toJson', template));
    yield {
      span: scalar.toFile(value),
      message: `${quote(scalar, value)} is text, and is pasted into JSON without quotes.`,
      fixes: [fix],
    };
  }
}

/** Whether it can print a quote: it is a list or a map, or text that a sender chose. */
function isRisky(expression: Expression, { types, site }: TypedSite): boolean {
  const value = types.get(expression);
  if (!value || (expression.kind === 'filter' && /^(?:replace|escapeChar)$/.test(expression.name.text))) return false;
  const isFromOutside = site.template.expressions.some(
    (part) =>
      part.kind === 'variable' &&
      covers(expression, part) &&
      (part.name === 'trigger' || part.name === 'outputs' || site.template.locals.has(part.name)),
  );
  const judged = witnesses(value.worlds);
  const isFreeText =
    value.string !== undefined &&
    value.string.other !== 0n &&
    !value.string.role &&
    (value.string.worlds & judged) !== 0n;
  return (
    isFromOutside &&
    (isFreeText || (isAlways(value, 'object', 'array') && (value.object ?? value.array?.item.string) !== undefined))
  );
}

function report(expression: Expression, { site: { scalar } }: TypedSite, fixes: Fix[]): Finding {
  const message = `${quote(scalar, expression)} is pasted between JSON quotes, so a quote or a line break in it breaks the JSON. Build the string with \`toJson\`.`;
  return { span: scalar.toFile(expression), message, fixes };
}

/** Writes `"a {{ b }}"` as `{{ ('a ' ~ b) | toJson }}`. Pebble's strings have no escapes, so text with any cannot move there. */
function asOneValue(string: Span, prints: readonly Print[], { site: { scalar, template }, types }: TypedSite): Fix[] {
  const { source } = template;
  const parts: string[] = [];
  let position = string.start + 1;
  for (const print of [...prints, undefined]) {
    const text = source.slice(position, print?.start ?? string.end - 1);
    if (/\\|\{[%#]/.test(text)) return [];
    if (text !== '') parts.push(pebbleString(text, scalar));
    if (!print) break;
    // `~` would print a list or a map in Java's form.
    const isJson = types.get(print.value)?.object !== undefined || types.get(print.value)?.array !== undefined;
    const written = textOf(source, print.value);
    const operand = isCompound(print.value) ? `(${written})` : written;
    parts.push(isJson ? `(${operand} | toJson)` : operand);
    position = print.end;
  }
  const isOneString = parts.length === 1 && isAlways(prints[0] && types.get(prints[0].value), 'string');
  const joined = isOneString
    ? parts[0]
    : `(${[...(parts.length === 1 ? [pebbleString('', scalar)] : []), ...parts].join(' ~ ')})`;
  const gap = source[string.start - 1] === '{' ? ' ' : '';
  return [fixIn(scalar, 'Build the string with `toJson`', [replace(string, `${gap}{{ ${joined} | toJson }}`)])];
}
