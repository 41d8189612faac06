import { pathOf, type Expression } from '../pebble/ast';
import { CONTEXT_VARIABLES } from '../pebble/library';
import { insert, replace, span } from '../text/span';
import { code, nearest } from '../text/words';
import { fixIn, misnamed, type Finding, type Rule } from './rule';
import { logTask, transformTask } from './support/examples';
import { severityOfFailureIn } from './support/severity';
import { soundReads, soundTemplates } from './support/typed';
import { missingKey } from './unknownField';
import type { FlowTypes, TypedSite } from '../flow/types/flowTypes';
import type { Read } from '../flow/types/reads';

export const unknownKey: Rule = {
  name: 'unknown-key',
  severity: 'error',
  explanation: `The flow itself shows that this key cannot be there: a transform never builds it, a task has no such output, or no
such input or variable is declared. Pebble fails on it with "Unable to find". In JSONata and jq, and behind a fallback, it is
a warning: the value is silently nothing.`,
  example: transformTask('{ "total": $sum(items.price) }') + logTask('"{{ outputs.reshape.value.totl }}"'),
  explains: ['possibly-absent', 'operand-type', 'argument-type', 'constant-condition'],
  *check({ types }) {
    for (const read of soundReads(types)) {
      const { object } = read.holder;
      const finding = object?.basis === 'fixed' && !object.field(read.key) ? checkRead(read, types) : undefined;
      if (finding) yield finding;
    }
    for (const typed of soundTemplates(types)) {
      for (const expression of typed.site.template.expressions) {
        const finding = unknownVariable(expression, typed);
        if (finding) yield finding;
      }
    }
  },
};

function checkRead(read: Read, types: FlowTypes): Finding | undefined {
  const { place, holder, scalar, key } = read;
  const path = place.language === 'pebble' ? pathOf(place.expression) : undefined;
  const severity = place.language === 'pebble' && !read.isGuarded ? severityOfFailureIn(place.typed.site) : 'warning';
  if (path?.join('.') === 'trigger.variables') {
    const fix = fixIn(scalar, 'Remove `.variables`', [replace(span(read.span.start - 1, read.span.end), '')]);
    const message =
      'A saved execution shows `trigger.variables`, but a flow reads them as `trigger.body`, `trigger.headers` and so on.';
    return holder.object?.rest
      ? undefined
      : {
          span: scalar.toFile(read.span),
          message,
          severity,
          fixes: scalar.value[read.span.start - 1] === '.' ? [fix] : [],
        };
  }
  const isInResult = path?.length === 3 && path[0] === 'outputs' && holder.object?.field('value')?.object?.field(key);
  if (isInResult && place.language === 'pebble' && 'object' in place.expression) {
    const fix = fixIn(scalar, 'Add `.value`', [insert(place.expression.object.end, '.value')]);
    return {
      span: scalar.toFile(read.span),
      message: `${code(key)} is in the task's result, which is under \`value\`.`,
      severity,
      fixes: [fix],
    };
  }
  const isDeclaration = path?.length === 2 && (path[0] === 'inputs' || path[0] === 'vars');
  // A task that does not exist, or has not run, has rules of its own.
  if ((isDeclaration && read.isGuarded) || (path?.length === 2 && path[0] === 'outputs')) return undefined;
  const isBuilt = holder.object?.keys().some((name) => holder.object?.field(name)?.builders);
  const subject = isDeclaration ? 'The flow declares no' : isBuilt ? 'The transform never builds' : 'There is no';
  const finding = holder.object && missingKey(read, holder.object, types, subject);
  return finding && { ...finding, severity };
}

/** Plugins can add variables, so only a slip for one of Kestra's own is reported. */
function unknownVariable(expression: Expression, { site }: TypedSite): Finding | undefined {
  if (
    expression.kind !== 'variable' ||
    CONTEXT_VARIABLES.has(expression.name) ||
    site.template.locals.has(expression.name)
  )
    return undefined;
  const meant = expression.name === 'variables' ? 'vars' : nearest(expression.name, CONTEXT_VARIABLES);
  const isPath =
    /[.[]/.test(site.scalar.value.charAt(expression.end)) && site.scalar.value[expression.start - 1] !== '-';
  if (meant === undefined || !isPath) return undefined;
  return {
    ...misnamed(site.scalar, expression, `Kestra has no variable ${code(expression.name)}.`, meant),
    severity: severityOfFailureIn(site),
  };
}
