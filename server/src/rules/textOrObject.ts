import type { FlowTypes, TypedSite } from '../flow/types/flowTypes';
import { CORE, TRANSFORM_ITEMS, TRANSFORM_VALUE } from '../flow/typeNames';
import { isCompound, soleExpression, type Expression } from '../pebble/ast';
import { replace, span, textOf } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { faultIn, isAlways } from './support/evidence';
import { logTask } from './support/examples';
import { severityOfFailureIn } from './support/severity';
import { quote, soundReads, soundTemplates, ungrouped, wrap } from './support/typed';

export const textOrObject: Rule = {
  name: 'text-or-object',
  severity: 'error',
  explanation: `Text is taken for an object, or the reverse. Kestra never parses text by itself.

| Value | Is | So |
| --- | --- | --- |
| A response's \`body\`, a \`Return\` value, a loop's item | text | \`.field\` needs \`fromJson(…)\`, and \`toJson\` encodes it twice |
| A webhook's JSON body, a TransformValue's \`value\` | a map or list | \`fromJson\` fails on it |
| A download's \`uri\` | the address of a file | TransformValue needs \`read(…)\`; TransformItems needs the address |
| What TransformItems writes | Ion | \`fromJson\` and \`jq\` fail on it; use \`fromIon\` |`,
  example: `- id: call\n  type: ${CORE}http.Request\n  uri: https://example.com/status\n${logTask('"{{ outputs.call.body.status }}"')}`,
  *check({ types, flow }) {
    for (const { place, holder, scalar, key, isGuarded } of soundReads(types)) {
      if (
        place.language !== 'pebble' ||
        !('object' in place.expression) ||
        !isAlways(holder, 'string', 'absent') ||
        !holder.string ||
        /^(?:length|empty|blank|bytes)$/.test(key)
      )
        continue;
      const { object } = place.expression;
      yield {
        span: scalar.toFile(object),
        severity: isGuarded || holder.origins ? 'warning' : severityOfFailureIn(place.typed.site),
        message: `${quote(scalar, object)} is text, so it has no key ${code(key)}.${holder.string.encodes ? ' Parse it with `fromJson`.' : ''}`,
        fixes:
          holder.string.encodes || holder.origins
            ? [fixIn(scalar, 'Parse it with `fromJson`', wrap(object, 'fromJson(', ')'))]
            : [],
      };
    }
    for (const typed of soundTemplates(types)) {
      for (const expression of typed.site.template.expressions) {
        const finding = checkParsing(expression, typed, types);
        if (finding) yield finding;
      }
      const finding = checkWholeProperty(typed);
      if (finding) yield finding;
    }
    for (const task of flow.tasks) {
      const { type } = task;
      const from = task.property('from');
      const written = from?.kind === 'scalar' ? from.text?.value.trim() : undefined;
      if (!from || written?.includes('{{')) continue;
      if (type === TRANSFORM_VALUE && /^(?:kestra|nsfile|file|https?):\/\//.test(written ?? ''))
        yield {
          span: from,
          message: 'TransformValue needs JSON, not the address of a file. Use `read(…)`, or TransformItems.',
        };
      if (type === TRANSFORM_ITEMS && (written === undefined || /^[[{]/.test(written)))
        yield { span: from, message: NEEDS_FILE };
    }
  },
};

const NEEDS_FILE =
  'TransformItems needs the address of a stored file, not data. Use TransformValue, or store the data first.';

function checkParsing(
  expression: Expression,
  { site, types: known }: TypedSite,
  types: FlowTypes,
): Finding | undefined {
  const { scalar } = site;
  const isParse = expression.kind === 'call' && /^(?:fromJson|json)$/.test(expression.name.text);
  const input = isParse
    ? expression.args[0]?.value
    : expression.kind === 'filter' && expression.name.text === 'jq'
      ? expression.input
      : undefined;
  const value = input && known.get(input);
  if (!input || !value) return undefined;
  if (value.string?.role === 'ion') {
    const edits = isParse
      ? [replace(expression, `fromIon(${textOf(scalar.value, input)}, allRows=true)`)]
      : wrap(input, 'fromIon(', ', allRows=true)');
    const message = 'TransformItems writes Ion, which is not JSON. Read it with `fromIon(…, allRows=true)`.';
    return {
      span: scalar.toFile(input),
      message,
      severity: severityOfFailureIn(site),
      fixes: [fixIn(scalar, 'Read it with `fromIon`', edits)],
    };
  }
  const fault = isParse ? faultIn(value, ['object', 'array'], types) : undefined;
  if (!fault) return undefined;
  const isTight = !isCompound(input);
  const removal = [
    replace(span(expression.start, input.start), isTight ? '' : '('),
    replace(span(input.end, expression.end), isTight ? '' : ')'),
  ];
  return {
    span: scalar.toFile(expression),
    message: `${quote(scalar, input)} is ${fault.phrase} already, and \`fromJson\` fails on anything but text.`,
    severity: fault.severity === 'error' ? severityOfFailureIn(site) : 'warning',
    related: fault.related,
    fixes: [fixIn(scalar, 'Remove `fromJson`', removal)],
  };
}

/** A `from` or a `body` that is one `{{ }}`. */
function checkWholeProperty({ site: { scalar, template, owner, property }, types }: TypedSite): Finding | undefined {
  const whole = soleExpression(template);
  const expression = whole && ungrouped(whole);
  const isFrom = property === 'from' && (owner?.type === TRANSFORM_VALUE || owner?.type === TRANSFORM_ITEMS);
  const own = owner?.property(property);
  if (
    !expression ||
    own?.kind !== 'scalar' ||
    (!isFrom && !(property === 'body' && owner?.type === `${CORE}http.Request`))
  )
    return undefined;
  const value = types.get(expression);
  const where = scalar.toFile(expression);
  if (owner?.type === TRANSFORM_ITEMS) {
    const isData =
      isAlways(value, 'object', 'array') && (!value.origins || textOf(scalar.value, expression) === 'trigger.body');
    return isData ? { span: where, message: NEEDS_FILE, severity: value.origins ? 'warning' : 'error' } : undefined;
  }
  const role = value?.string?.role;
  if (isFrom && (role === 'file' || role === 'ion-file' || role === 'ion')) {
    const edits =
      role === 'file'
        ? wrap(expression, 'read(', ')')
        : role === 'ion'
          ? wrap(expression, 'fromIon(', ', allRows=true)')
          : wrap(expression, 'fromIon(read(', '), allRows=true)');
    const message = `${quote(scalar, expression)} is ${role === 'ion' ? 'Ion' : 'the address of a file'}, and TransformValue needs JSON.`;
    return { span: where, message, fixes: [fixIn(scalar, 'Read the data from it', edits)] };
  }
  const input =
    expression.kind === 'filter' && /^(?:toJson|json)$/.test(expression.name.text) ? expression.input : undefined;
  const text = input && types.get(input);
  if (!input || !isAlways(text, 'string') || !text.string?.encodes || text.string.role) return undefined;
  return {
    span: where,
    severity: 'warning',
    message: `${quote(scalar, input)} is JSON text already, so \`toJson\` makes one quoted string of it.`,
    fixes: [fixIn(scalar, 'Remove `| toJson`', [replace(span(input.end, expression.end), '')])],
  };
}
