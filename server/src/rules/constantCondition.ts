import type { TypedSite } from '../flow/types/flowTypes';
import { CORE } from '../flow/typeNames';
import { soleExpression, type Expression } from '../pebble/ast';
import { isTruthyText } from '../pebble/operators';
import { without } from '../shape/combine';
import { describeKinds } from '../shape/describe';
import { kindsOf, NEVER, type Kind } from '../shape/shape';
import { witnesses } from '../shape/worlds';
import type { ScalarText } from '../text/scalar';
import { insert, replace, span, textOf } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { conditionsIn } from './support/conditions';
import { isAlways } from './support/evidence';
import { quote, soundTemplates, withFilter, wrap } from './support/typed';

export const constantCondition: Rule = {
  name: 'constant-condition',
  severity: 'warning',
  explanation: `Kestra renders a condition and takes any text for true, except \`false\`, \`0\`, \`-0\` and nothing. So a condition is always true
if part of it stands outside \`{{ }}\`, or if it prints a list or a map, even an empty one. \`==\` converts nothing, so it is always false
between a header, which is a list, and a string, or between a string and a number.`,
  example: `- id: reject\n  type: ${CORE}execution.Fail\n  condition: "{{ trigger.body.status }} == 'void'"\n`,
  *check({ types, flow }) {
    const templates = soundTemplates(types);
    const byScalar = new Map(templates.map((typed) => [typed.site.scalar, typed]));
    for (const scalar of conditionsIn(flow)) {
      const typed = byScalar.get(scalar);
      const finding = typed ? checkTemplate(typed) : scalar.value.includes('{') ? undefined : checkText(scalar);
      if (finding) yield finding;
    }
    for (const typed of templates) {
      for (const expression of typed.site.template.expressions) {
        const finding = checkComparison(expression, typed);
        if (finding) yield finding;
      }
    }
  },
};

function checkText(scalar: ScalarText): Finding | undefined {
  const text = scalar.value.trim();
  if (!isTruthyText(text) || /^(?:true|1)$/.test(text)) return undefined;
  const whole = span(scalar.value.indexOf(text), scalar.value.indexOf(text) + text.length);
  const isWord = /^\w+$/.test(text);
  return {
    span: scalar.toFile(whole),
    message: isWord
      ? `${code(text)} is true to Kestra: only \`false\`, \`0\`, \`-0\` and empty text are not.`
      : 'This condition is plain text, so it is always true. Put it in `{{ }}`.',
    fixes: isWord ? [] : [fixIn(scalar, 'Put it in `{{ }}`', wrap(whole, '{{ ', ' }}'))],
  };
}

function checkTemplate({ site: { scalar, template }, types }: TypedSite): Finding | undefined {
  const sole = soleExpression(template);
  if (sole) {
    const value = types.get(sole);
    if (!isAlways(value, 'array', 'object')) return undefined;
    const kinds = describeKinds(kindsOf(value, witnesses(value.worlds)));
    const fix = fixIn(scalar, 'Test that it is not empty', [insert(sole.end, ' is not empty')]);
    return {
      span: scalar.toFile(sole),
      message: `${quote(scalar, sole)} is ${kinds}, which prints as text that is true even when it is empty.`,
      fixes: [fix],
    };
  }
  const { body, source } = template;
  const stray = body.find((part) => part.kind === 'text' && /[^\s\d-]/.test(textOf(source, part)));
  if (!stray || !body.every(({ kind }) => kind === 'text' || kind === 'print') || body.length === 1) return undefined;
  const whole = span(source.search(/\S/), source.trimEnd().length);
  const joined = body
    .map((part) =>
      part.kind === 'print'
        ? ['binary', 'ternary', 'test'].includes(part.value.kind)
          ? `(${textOf(source, part.value)})`
          : textOf(source, part.value)
        : textOf(source, part),
    )
    .join('')
    .trim();
  // `'{{ a }}' == 'b'` would become a comparison of fixed text.
  const fixes = /['"]\{\{|\}\}['"]/.test(source)
    ? []
    : [fixIn(scalar, 'Put all of it in one `{{ }}`', [replace(whole, `{{ ${joined} }}`)])];
  const text = textOf(source, stray);
  return {
    span: scalar.toFile(span(stray.start + text.search(/\S/), stray.start + text.trimEnd().length)),
    message: 'This text stands outside `{{ }}`, so it is not evaluated and the condition is always true.',
    fixes,
  };
}

function checkComparison(
  expression: Expression,
  { site: { scalar, template }, types }: TypedSite,
): Finding | undefined {
  if (expression.kind !== 'binary' || !['==', '!=', 'equals'].includes(expression.operator)) return undefined;
  // Where a side is absent the template fails, which is no way to be equal either.
  const kindOf = (side: Expression): Kind | undefined => {
    const there = without(types.get(side) ?? NEVER, 'absent');
    return (['array', 'object', 'string', 'number', 'boolean'] as const).find((kind) => isAlways(there, kind));
  };
  const [subject, other] =
    expression.left.kind === 'literal' ? [expression.right, expression.left] : [expression.left, expression.right];
  const [kind, otherKind] = [kindOf(subject), kindOf(other)];
  if (!kind || !otherKind || kind === otherKind) return undefined;
  const filter =
    kind === 'array'
      ? 'first'
      : kind === 'string' && otherKind === 'number'
        ? 'number'
        : otherKind === 'string' && kind !== 'object'
          ? 'string'
          : undefined;
  return {
    span: scalar.toFile(expression),
    message: `${quote(scalar, subject)} is ${describeKinds([kind])}, which never equals ${describeKinds([otherKind])}. So this is always ${expression.operator === '!='}.`,
    fixes: filter ? [fixIn(scalar, `Add ${code(`| ${filter}`)}`, withFilter(subject, filter, template))] : [],
  };
}
