import { indented, stepPart } from '../features/stepParts';
import { summaryOf, verdictOf } from '../features/flowRun';
import { excerpt } from '../features/markdown';
import { withMock } from '../features/newFixture';
import type { Flow } from '../flow/flow';
import { isFailure, type Mark, type RunReport, type StepReport, type StepState } from '../flow/run/report';
import { abbreviate } from '../text/words';
import { rowsOf } from './runRows';
import type { FileSource } from './sources';
import { codeFrame, inert, paint, placeOf } from './terminal';

const ICONS: Record<StepState, string> = {
  SUCCESS: paint.green('✓'),
  WARNING: paint.yellow('!'),
  FAILED: paint.red('✗'),
  KILLED: paint.red('✗'),
  CANCELLED: paint.red('✗'),
  SKIPPED: paint.dim('○'),
  UNSIMULATED: paint.blue('?'),
};

/** The run-through as a terminal shows it. A task that ran alone gives its whole result. */
export function describeRun(
  source: FileSource,
  flow: Flow,
  fixture: string | undefined,
  report: RunReport,
  isAlone: boolean,
): string {
  const [only] = report.steps;
  const result = isAlone && only?.resultKey !== undefined ? stepPart(only, 'output') : undefined;
  if (result !== undefined) return inert(result);
  const rows = rowsOf(flow, report, isAlone);
  const width = Math.min(40, Math.max(0, ...rows.map((row) => ('name' in row ? row.name.length : 0))));
  const lines = rows.flatMap((row) => {
    if ('note' in row) return [paint.dim(`  ${inert(row.note)}`)];
    const { step } = row;
    const name = inert(row.name).padEnd(width);
    if (!step) return [paint.dim(`○ ${name}  ${row.isDisabled ? 'disabled' : 'not run'}`)];
    const details = detailsOf(step, source).flatMap((detail) => detail.split('\n'));
    return [
      `${ICONS[step.state]} ${name}  ${inert(abbreviate(summaryOf(step), 200))}`,
      ...details.map((line) => `    ${line}`),
    ];
  });
  const tint = report.state === 'SUCCESS' ? paint.green : isFailure(report.state) ? paint.red : paint.yellow;
  const mock =
    report.need && (report.need.kind !== 'trigger' || fixture)
      ? [
          '',
          'To go on, give it a value in _defaults.json or a .case.json fixture:',
          inert(withMock('', report.need, flow).trimEnd()),
        ]
      : [];
  return [
    `${paint.bold(inert(flow.id))}${fixture ? ` on ${inert(fixture)}` : ''} ${paint.dim(`(as Kestra ${flow.version}; nothing is sent)`)}`,
    '',
    ...lines,
    '',
    ...(report.outputs === undefined ? [] : [`outputs: ${inert(excerpt(indented(report.outputs), 40))}`, '']),
    ...(report.mark ? frameOf(report.mark, source, tint) : []),
    ...report.caveats.map((caveat) => paint.yellow(inert(`⚠ ${caveat}`))),
    tint(inert(verdictOf(report))),
    ...mock,
  ].join('\n');
}

function frameOf({ span }: Mark, { path, file }: FileSource, tint: typeof paint.red): string[] {
  return [placeOf(path, file.lines, span.start), codeFrame(file.lines, span, tint)];
}

function detailsOf({ request, error, summary, mark, caveats }: StepReport, source: FileSource): string[] {
  const isSlack = summary.startsWith('Slack');
  return [
    ...(request?.body && !isSlack ? [paint.dim(inert(excerpt(request.body.trimEnd(), 12)))] : []),
    ...(error !== undefined && !mark && !error.endsWith(summary) && error !== 'Fail on a condition'
      ? [paint.red(inert(excerpt(error, 12)))]
      : []),
    ...(mark ? frameOf(mark, source, paint.red) : []),
    ...caveats.map((caveat) => paint.yellow(inert(`⚠ ${caveat}`))),
  ];
}
