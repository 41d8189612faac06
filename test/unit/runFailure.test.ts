import { expect, test } from 'vitest';
import { runDiagnostics } from '../../server/src/features/runThrough';
import { FlowFile } from '../../server/src/flow/flow';
import { flowOf, run, transformTask } from '../support/flows';

test.each([
  ['quadratic-scan', 1],
  ['collapsing-list', 1],
  ['operand-type', 0],
])('beside a finding of %s, a failure is told %i times', async (rule, times) => {
  const text = flowOf(transformTask('price * 2'));
  const { report } = await run(text, { payload: { price: 'ten' } });
  const flowRun = { flow: new FlowFile(text).flows[0], result: { kind: 'report', report } };
  const finding = { rule, severity: 'warning', span: report.steps[0].mark.span };
  expect(runDiagnostics(flowRun, [finding])).toHaveLength(times);
});
