import type { Flow, TemplateSite } from '../../flow/flow';
import type { Task } from '../../flow/task';
import { accessOf, pathOf, statementsIn, type Expression, type Statement } from '../../pebble/ast';
import { covers, span, textOf, type Span } from '../../text/span';
import type { Formula, FormulaRead } from './formula';
import type { Product } from './products';

const PROPERTIES: Partial<Record<Product['part'], readonly string[]>> = {
  body: ['body', 'formData'],
  uri: ['uri'],
  query: ['uri', 'params'],
  headers: ['headers'],
  outputs: ['outputs'],
};
const JQ_KEY = /(?<=\.\[?\\?"?)[\p{L}_][\p{L}\d_]*|(?<=[{,]\s*)[A-Za-z_]\w*(?=\s*[,}])/gu;
const JQ_GUARD = /\/\/|\b(?:if|select|has)\b/;
const JQ_AGGREGATE = /\b(?:add|length|min|max|join)\b/;
const JQ_ARITHMETIC = /\s[-+*/]\s|[*+]|\b(?:add|length|min|max)\b/;
const NO_PAYLOAD = /^(?:execution|flow|task)$/;
const CALCULATING_FILTERS = new Set(['length', 'abs']);

/**
 * The `{{ }}` that may have made the value under a key of what a task sends or gives: those after that key in the
 * text, else all of them. Without a task, they are those of the flow's outputs.
 */
export function templateFormulas(
  flow: Flow,
  task: Task | undefined,
  part: Product['part'],
  key: string | undefined,
  isPerItem = false,
): Formula[] {
  const prints = flow.templates
    .filter(({ owner, property }) => owner === task && (PROPERTIES[part]?.includes(property) ?? true))
    .flatMap((site) =>
      statementsIn(site.template.body).flatMap((print) => (print.kind === 'print' ? [{ site, print }] : [])),
    );
  const labelled = prints.flatMap(({ site, print }) => {
    const inMap = site.template.expressions
      .flatMap((one) => (one.kind === 'map' && covers(print, one) ? one.entries : []))
      .filter(([name]) => name.kind === 'literal' && name.value === key)
      .map(([, value]) => formulaOf(site, value, isPerItem));
    const isLabelled = labelBefore(flow.text, site.scalar.toFile(print).start) === key;
    return inMap.length > 0 || !isLabelled ? inMap : [formulaOf(site, print.value, isPerItem)];
  });
  return key !== undefined && labelled.length > 0
    ? labelled
    : prints.map(({ site, print }) => formulaOf(site, print.value, isPerItem));
}

/** The last key of JSON, YAML or a query before a place, on its line. */
function labelBefore(text: string, offset: number): string | undefined {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset).replace(/\{\{.*?\}\}/g, '');
  const labels = [...line.matchAll(/"([^"\\]+)\\?"\s*:|^\s*([\w-]+):|[?&]([\w-]+)=/g)];
  return labels.at(-1)?.slice(1).find(Boolean);
}

function formulaOf(site: TemplateSite, value: Expression, isPerItem: boolean): Formula {
  const { template, scalar } = site;
  const statements = statementsIn(template.body);
  const within = (range: Span): Expression[] => template.expressions.filter((one) => covers(range, one));
  const own = new Set(within(value));
  for (const expression of own) {
    const name = expression.kind === 'variable' ? expression.name : undefined;
    for (const statement of statements)
      if (statement.kind === 'set' && statement.name.text === name)
        within(statement.value).forEach((one) => own.add(one));
  }
  const around = statements.flatMap((statement): Expression[] => {
    if (statement.kind === 'for' && covers(statement, value)) return within(statement.items);
    return testsOf(statement).flatMap((test) => (covers(statement, value) ? within(test) : []));
  });
  const reads = [...own, ...around].flatMap((expression) => readsOf(expression, site, statements, isPerItem));
  const calculates = [...own].some(
    (one) =>
      (one.kind === 'binary' && /^[-+*/%]$/.test(one.operator)) ||
      (one.kind === 'filter' && CALCULATING_FILTERS.has(one.name.text)) ||
      JQ_ARITHMETIC.test(programOf(one, site)?.text ?? ''),
  );
  return { span: scalar.toFile(value), reads, kind: calculates ? 'arithmetic' : 'other' };
}

function testsOf(statement: Statement): Expression[] {
  return statement.kind === 'if' ? statement.branches.flatMap(({ test }) => test ?? []) : [];
}

/** The text of a `jq` filter's program as it is written, and where that starts. */
function programOf(expression: Expression, { template }: TemplateSite): { text: string; start: number } | undefined {
  const program = expression.kind === 'filter' && expression.name.text === 'jq' ? expression.args[0]?.value : undefined;
  return program && { text: textOf(template.source, program), start: program.start };
}

function readsOf(
  expression: Expression,
  site: TemplateSite,
  statements: readonly Statement[],
  isPerItem: boolean,
): FormulaRead[] {
  const access = accessOf(expression);
  const program = programOf(expression, site);
  if ((!access && !program) || NO_PAYLOAD.test(pathOf(expression)?.[0] ?? '')) return [];
  const isGuarded = isTested(expression, site, statements);
  if (access) return [{ key: access.key.text, span: site.scalar.toFile(access.key), isGuarded }];
  const { text = '', start = 0 } = program ?? {};
  return [...text.matchAll(JQ_KEY)].map(({ 0: key, index }) => {
    // In an object, a fallback is for its own member. One for a sum does not meet the loss of an item's part.
    const [after = ''] = text.slice(index).split(',');
    const end = isPerItem ? after.search(JQ_AGGREGATE) : -1;
    const member = text.slice(0, index).replace(/^.*,/s, '') + (end < 0 ? after : after.slice(0, end));
    const where = site.scalar.toFile(span(start + index, start + index + key.length));
    return { key, span: where, isGuarded: (isGuarded && end < 0) || JQ_GUARD.test(member) };
  });
}

/** Whether it is before `??` or `default`, under `is …`, compared with null, or a condition all by itself. */
function isTested(read: Expression, { template }: TemplateSite, statements: readonly Statement[]): boolean {
  const isBare = (test: Expression): boolean =>
    covers(test, read) &&
    !template.expressions.some(
      (one) => one.kind === 'binary' && !/^(?:and|or)$/.test(one.operator) && covers(test, one) && covers(one, read),
    );
  const guards = (one: Expression): boolean => {
    if (one.kind === 'test') return /^(?:defined|null|empty)$/.test(one.name.text) && covers(one.input, read);
    if (one.kind === 'filter') return one.name.text === 'default' && covers(one.input, read);
    if (one.kind === 'ternary') return isBare(one.test);
    if (one.kind !== 'binary' || !covers(one.left, read)) return false;
    return one.operator.startsWith('??') || (one.right.kind === 'literal' && one.right.value === null);
  };
  return template.expressions.some(guards) || statements.flatMap(testsOf).some(isBare);
}
