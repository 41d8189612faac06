import type { TemplateSite } from '../flow/flow';
import type { Expression, ExpressionOf } from '../pebble/ast';
import { parseTemplate } from '../pebble/parse';
import { insert } from '../text/span';
import { fixIn, type Finding, type Rule } from './rule';
import { logTask } from './support/examples';
import { quote, soundTemplates, ungrouped, wrap } from './support/typed';

export const unreliableFallback: Rule = {
  name: 'unreliable-fallback',
  severity: 'warning',
  explanation: `A \`??\` does not do what it seems to. \`kv('k') ?? 'd'\` still fails if the key is missing. And \`??\` binds tighter than a filter,
\`~\` or \`==\` in Kestra 1.3, but looser in 2.0, so that \`a ?? b | date\` formats \`a\` in one and not in the other. The second is only a
note, and is not reported once the version is set.`,
  example: logTask(`"{{ kv('region') ?? 'eu' }}"`),
  *check({ types, flow }) {
    for (const { site } of soundTemplates(types)) {
      for (const fallback of site.template.expressions.filter(isFallback)) {
        const finding =
          missingKey(fallback, site) ??
          (flow.versionSetting === 'auto'
            ? versionDependent(fallback, site, flow.version === '1.3' ? '2.0' : '1.3')
            : undefined);
        if (finding) yield finding;
      }
    }
  },
};

function isFallback(expression: Expression): expression is ExpressionOf<'binary'> {
  return expression.kind === 'binary' && expression.operator.startsWith('??');
}

function missingKey({ left }: ExpressionOf<'binary'>, { scalar }: TemplateSite): Finding | undefined {
  const call = ungrouped(left);
  if (
    call.kind !== 'call' ||
    call.name.text !== 'kv' ||
    call.args.length > 2 ||
    call.args.some(({ name }) => name?.text === 'errorOnMissing')
  )
    return undefined;
  return {
    span: scalar.toFile(call),
    message: '`kv` fails on a missing key before `??` can fall back.',
    fixes: [fixIn(scalar, 'Add `errorOnMissing=false`', [insert(call.end - 1, ', errorOnMissing=false')])],
  };
}

function versionDependent(
  fallback: ExpressionOf<'binary'>,
  { scalar }: TemplateSite,
  otherVersion: '1.3' | '2.0',
): Finding | undefined {
  const twin = parseTemplate(scalar.value, otherVersion)
    .expressions.filter(isFallback)
    .find(({ right }) => right.start === fallback.right.start);
  if (!twin || (twin.start === fallback.start && twin.end === fallback.end)) return undefined;
  const [tight, loose] = twin.end - twin.start < fallback.end - fallback.start ? [twin, fallback] : [fallback, twin];
  return {
    span: scalar.toFile(tight),
    severity: 'info',
    message: `In Kestra 1.3 this falls back within ${quote(scalar, tight)}, and in 2.0 within ${quote(scalar, loose)}. Say which with \`( )\`.`,
    fixes: [
      fixIn(scalar, 'Group it as 1.3 does', wrap(tight, '(', ')')),
      fixIn(
        scalar,
        'Group it as 2.0 does',
        [loose.left, loose.right].flatMap((side) =>
          side.start < tight.start || side.end > tight.end ? wrap(side, '(', ')') : [],
        ),
      ),
    ],
  };
}
