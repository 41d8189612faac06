import type { Flow, FlowFile } from '../flow/flow';
import { FlowTypes } from '../flow/types/flowTypes';
import { NO_SAMPLES, type Samples } from '../payloads/samples';
import { RULES } from '../rules';
import type { Finding, Rule, RuleContext, Severity } from '../rules/rule';
import { touches } from '../text/span';
import { withExpressionFiles } from './expressionFiles';
import { ignoredRanges } from './ignores';

export interface Diagnostic extends Finding {
  readonly rule: string;
  readonly severity: Severity;
}

/** Severities by rule name, in place of the rules' own. */
export type Grades = Readonly<Record<string, Severity | 'off'>>;

/** What a file is checked against. */
export interface Checking {
  samplesOf(flow: Flow): Samples;
  /** The text of a namespace file. */
  readonly fileOf?: (name: string) => string | undefined;
  readonly grades?: Grades;
}

/** What Kestra would refuse to load is always reported. */
export function diagnose(file: FlowFile, checking: Checking): Diagnostic[] {
  const inlined = checking.fileOf && withExpressionFiles(file, checking.fileOf);
  return inlined
    ? diagnoseFile(inlined.file, checking).map((found) => inlined.back(found))
    : diagnoseFile(file, checking);
}

function diagnoseFile(file: FlowFile, checking: Checking): Diagnostic[] {
  const ignored = ignoredRanges(file);
  return file.flows
    .flatMap((flow) => diagnoseFlow(RULES, ruleContext(flow, checking)))
    .filter(({ rule, span, isRefused }) => isRefused || !ignored.some((ignore) => ignore.silences(rule, span.start)))
    .flatMap((diagnostic) => (diagnostic.isRefused ? [diagnostic] : graded(diagnostic, checking.grades)))
    .sort((a, b) => a.span.start - b.span.start);
}

/** Why Kestra would not load a flow, if it would not. That rests on no types, so the flow is not typed for it. */
export function refusalOf(flow: Flow): Diagnostic | undefined {
  const context = {
    flow,
    get types(): FlowTypes {
      return FlowTypes.of(flow, NO_SAMPLES);
    },
  };
  const found = diagnoseFlow(
    RULES.filter(({ mayRefuse }) => mayRefuse),
    context,
  );
  return found.filter(({ isRefused }) => isRefused).sort((a, b) => a.span.start - b.span.start)[0];
}

export function graded(diagnostic: Diagnostic, grades: Grades | undefined): Diagnostic[] {
  const severity = grades?.[diagnostic.rule] ?? diagnostic.severity;
  return severity === 'off' ? [] : [{ ...diagnostic, severity }];
}

export function ruleContext(flow: Flow, checking: Checking): RuleContext {
  return { flow, types: FlowTypes.of(flow, checking.samplesOf(flow)) };
}

function diagnoseFlow(rules: readonly Rule[], context: RuleContext): Diagnostic[] {
  const found: { rule: Rule; finding: Finding }[] = [];
  for (const rule of rules) for (const finding of rule.check(context)) found.push({ rule, finding });
  const causes = found.filter(({ rule }) => rule.explains);
  return found
    .filter(
      ({ rule, finding }) =>
        !causes.some(
          (cause) =>
            cause.rule.explains?.includes(rule.name) &&
            touches(cause.finding.reach ?? cause.finding.span, finding.span),
        ),
    )
    .map(({ rule, finding }) => ({ ...finding, rule: rule.name, severity: finding.severity ?? rule.severity }));
}
