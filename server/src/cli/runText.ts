import { stepPart } from '../features/stepParts';
import { verdictOf } from '../features/flowRun';
import { excerpt } from '../features/markdown';
import { withMock } from '../features/newFixture';
import type { Flow } from '../flow/flow';
import type { RunReport, StepReport, StepState } from '../flow/run/report';
import { abbreviate } from '../text/words';
import type { FileSource } from './sources';
import { codeFrame, inert, paint, placeOf } from './terminal';

const ICONS: Record<StepState, string> = {
  SUCCESS: paint.green('✓'),
  WARNING: paint.yellow('!'),
  FAILED: paint.red('✗'),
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
  const steps = new Map(report.steps.map((step) => [step.id, step]));
  const tasks = flow.tasks.filter(({ id }) => !isAlone || steps.has(id));
  const nameOf = ({ id, lineage }: Flow['tasks'][number]): string =>
    '  '.repeat(isAlone ? 0 : lineage.length - 1) + inert(id);
  const width = Math.min(40, Math.max(0, ...tasks.map((task) => nameOf(task).length)));
  const rows = tasks.flatMap((task) => {
    const step = steps.get(task.id);
    const name = nameOf(task).padEnd(width);
    if (!step) return [paint.dim(`○ ${name}  ${task.isOn('disabled') ? 'disabled' : 'not run'}`)];
    const details = detailsOf(step, source).flatMap((detail) => detail.split('\n'));
    return [
      `${ICONS[step.state]} ${name}  ${inert(abbreviate(step.summary, 200))}`,
      ...details.map((line) => `    ${line}`),
    ];
  });
  const tint = report.state === 'SUCCESS' ? paint.green : report.state === 'FAILED' ? paint.red : paint.yellow;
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
    ...rows,
    '',
    ...report.caveats.map((caveat) => paint.yellow(inert(`⚠ ${caveat}`))),
    tint(inert(verdictOf(report))),
    ...mock,
  ].join('\n');
}

function detailsOf({ request, error, summary, mark, caveats }: StepReport, { path, file }: FileSource): string[] {
  const isSlack = summary.startsWith('Slack');
  return [
    ...(request?.body && !isSlack ? [paint.dim(inert(excerpt(request.body.trimEnd(), 12)))] : []),
    ...(error !== undefined && !mark && error !== summary && error !== 'Fail on a condition'
      ? [paint.red(inert(excerpt(error, 12)))]
      : []),
    ...(mark ? [placeOf(path, file.lines, mark.span.start), codeFrame(file.lines, mark.span, paint.red)] : []),
    ...caveats.map((caveat) => paint.yellow(inert(`⚠ ${caveat}`))),
  ];
}
