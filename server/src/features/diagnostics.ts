import type { Flow, FlowFile } from '../flow/flow';
import { inputsOf } from '../flow/payloadRoute';
import type { Fixture } from '../payloads/fixture';
import { RULES } from '../rules';
import type { Finding, RuleContext, Severity } from '../rules/rule';
import { touches } from '../text/span';
import { ignoredRanges } from './ignores';

export interface Diagnostic extends Finding {
  readonly rule: string;
  readonly severity: Severity;
}

/** Gives the fixtures of a flow. It is called only if a rule needs them. */
export type FixtureLoader = (flow: Flow) => readonly Fixture[];

export function diagnose(file: FlowFile, fixturesOf: FixtureLoader): Diagnostic[] {
  const ignored = ignoredRanges(file);
  return file.flows
    .flatMap((flow) => diagnoseFlow(ruleContext(flow, fixturesOf)))
    .filter(({ rule, span, isRefused }) => isRefused || !ignored.some((ignore) => ignore.silences(rule, span.start)))
    .sort((a, b) => a.span.start - b.span.start);
}

export function ruleContext(flow: Flow, fixturesOf: FixtureLoader): RuleContext {
  return { flow, inputsOf: (task) => inputsOf(flow, task, () => fixturesOf(flow)) };
}

function diagnoseFlow(context: RuleContext): Diagnostic[] {
  const found = RULES.flatMap((rule) => [...rule.check(context)].map((finding) => ({ rule, finding })));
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
