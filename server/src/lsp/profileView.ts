/** A profile and a replay in the form that the extension draws. */
import { basename } from 'node:path';
import { describeMixed } from '../features/profile/mixed';
import { readersOf } from '../features/profile/readers';
import { reportOf, VERDICT_LEGEND, type EventReport } from '../features/profile/report';
import { isImplied, printShare, type FieldRow } from '../features/profile/rows';
import type { Replay } from '../features/replay/replay';
import { replayReportOf } from '../features/replay/report';
import type { Location, Profile } from '../payloads/profile/profile';
import type { Span } from '../text/span';
import { abbreviate, number } from '../text/words';
import { pathFrom } from '../workspace/files';
import { toRange, uriOf } from './convert';
import type { Subject, SubjectFlow } from './profileSubject';
import type { FieldView, NamedFile, Part, Place, ProfileSubject, ProfileView, ReplayView } from './protocol/profiling';

/** A replay of more bytes than this takes seconds, so it waits to be asked for. */
export const MAX_UNASKED_REPLAY = 4_000_000;
const MAX_LINE_WIDTH = 120;
const CHART_TITLES = { numbers: 'Numbers', 'numeric texts': 'Numbers in text', lengths: 'Items in a list' };

/** Gives each file a number, so that its URI is sent once. */
class FileTable {
  readonly files: NamedFile[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly home: string) {}

  placeOf({ path, line }: Location): Place {
    let file = this.numbers.get(path);
    if (file === undefined) {
      file = this.files.push({ uri: uriOf(path), name: pathFrom(this.home, path) }) - 1;
      this.numbers.set(path, file);
    }
    return { file, line: line - 1 };
  }
}

/** The same for the places at which a flow reads. */
class ReadTable {
  readonly reads: ProfileView['reads'][number][] = [];
  private readonly numbers = new Map<number, number>();

  constructor(private readonly flow: SubjectFlow) {}

  /** Those of the first span in each line. */
  numbersOf(spans: readonly Span[]): number[] {
    const { lines, text } = this.flow.file;
    const lineOf = (span: Span | undefined): number => (span ? lines.positionAt(span.start).line : -1);
    return spans
      .filter((span, index) => lineOf(span) !== lineOf(spans[index - 1]))
      .map((span) => {
        const known = this.numbers.get(span.start);
        if (known !== undefined) return known;
        const { start, end } = lines.line(lineOf(span));
        this.numbers.set(span.start, this.reads.length);
        const read = { range: toRange(lines, span), text: abbreviate(text.slice(start, end), MAX_LINE_WIDTH) };
        return this.reads.push(read) - 1;
      });
  }
}

export function profileViewOf(
  given: ProfileSubject,
  { title, flow, stored, home }: Subject,
  profile: Profile,
  replays: ProfileView['replays'],
): ProfileView {
  const { summary, used, faults, notes, mixed, events } = reportOf(profile);
  const table = new FileTable(home);
  const [readers, reads] = flow ? [readersOf(flow.flow, profile), new ReadTable(flow)] : [];
  const groups = new Map(mixed.flatMap(({ fields }, index) => fields.map(({ name }) => [name, index] as const)));
  const fieldsOf = ({ name: event, count, rows }: EventReport): FieldView[] => {
    const spansOf = readers?.(event);
    const above: FieldRow[] = [];
    return rows
      .filter((row) => !isImplied(row))
      .map((row) => {
        while (!holds(above.at(-1), row)) above.pop();
        const parent = above.at(-1);
        return {
          ...figuresOf(row, count),
          label: row.name.slice(parent?.name.length).replace(/^\./, '') || '(the payload)',
          depth: above.push(row) - 1,
          mixed: groups.get(row.name),
          examples: Object.entries(row.examples ?? {}).flatMap(([kind, at]) =>
            at ? { kind, ...table.placeOf(at) } : [],
          ),
          reads: reads?.numbersOf(spansOf?.(row.name) ?? []) ?? [],
        };
      });
  };
  return {
    subject: { ...given, flow: flow && { uri: uriOf(flow.path), index: flow.file.flows.indexOf(flow.flow) } },
    title,
    summary: summary + (stored === undefined ? '' : `, as stored in ${basename(stored)}`),
    isStored: stored !== undefined,
    replays,
    used: used.map(({ label, text }) => ({ label, text })),
    faults: faults.map(({ text, examples }) => ({
      text,
      tone: 'bad',
      examples: examples.map((example) => ({ ...table.placeOf(example), text: example.cause })),
    })),
    notes,
    mixed: mixed.map((group) => ({
      text: describeMixed(group),
      event: group.always[0] ?? '',
      fields: group.fields.map(({ name }) => name),
    })),
    legend: VERDICT_LEGEND,
    events: events.map((event) => {
      return { name: event.name, count: number(event.count), summary: event.summary, fields: fieldsOf(event) };
    }),
    files: table.files,
    reads: reads?.reads ?? [],
  };
}

export function replayViewOf({ home }: Subject, { flow }: SubjectFlow, replay: Replay): ReplayView {
  const { summary, lines, notes } = replayReportOf(replay);
  const table = new FileTable(home);
  const findings = lines.map(({ text, tone, examples }) => ({
    text,
    tone,
    examples: examples.map((one) => ({
      ...table.placeOf(one),
      text: one.text,
      after: one.after && table.placeOf(one.after),
    })),
  }));
  return { summary: `Replay through ${flow.id} of ${summary}`, findings, notes, files: table.files };
}

/** No parent stands for the top, which holds everything. */
function holds(parent: FieldRow | undefined, { path }: FieldRow): boolean {
  return parent?.path.every((step, index) => step === path[index]) ?? true;
}

function figuresOf(row: FieldRow, all: number): Omit<FieldView, 'label' | 'depth' | 'examples' | 'reads'> {
  const { name, present, of, payloads, verdict, bound, types, details } = row;
  const holders = payloads !== undefined ? 'items' : of === all ? 'payloads' : 'parents';
  return {
    name,
    presence: verdict && outOf(holders, present, of),
    nulls: (types.find(([type]) => type === 'null')?.[1] ?? 0) / (of || 1),
    payloads: payloads === undefined ? undefined : outOf('payloads', payloads, all),
    verdict,
    bound,
    types: partsOf(types),
    chart: chartOf(row),
    details: details.join('; '),
  };
}

function chartOf({ values, histogram }: FieldRow): FieldView['chart'] {
  if (values) {
    const parts = partsOf(values.map(([value, times]) => [JSON.stringify(value), times]));
    return { title: 'Values', isOrdered: false, parts };
  }
  const parts = histogram && partsOf(histogram.bins.map(({ label, count }) => [label, count]));
  return parts && { title: CHART_TITLES[histogram.of], isOrdered: true, parts };
}

function partsOf(counts: readonly (readonly [string, number])[]): Part[] {
  const total = counts.reduce((sum, [, times]) => sum + times, 0);
  return counts.map(([label, times]) => ({ ...outOf(label, times, total), count: number(times) }));
}

function outOf(label: string, part: number, whole: number): Part {
  const count = `${number(part)} of ${number(whole)}`;
  return { label, share: part / (whole || 1), count, percent: printShare(part, whole || 1) };
}
