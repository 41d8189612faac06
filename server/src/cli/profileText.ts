import { stripVTControlCharacters } from 'node:util';
import { describeMixed } from '../features/profile/mixed';
import { VERDICT_LEGEND, type EventReport, type ProfileReport } from '../features/profile/report';
import { isImplied, printShare, type FieldRow } from '../features/profile/rows';
import type { Fact } from '../payloads/profile/profile';
import { count, number } from '../text/words';
import { shownLocation } from './captures';
import { columnsOf, inert, paint } from './terminal';

const [MAX_MIXED, MAX_PLACES, MAX_COLUMN] = [10, 3, 56];
const BARS = '▁▂▃▄▅▆▇█';
const OPTIONS: Record<Fact, string> = {
  type: '--event-type',
  deliveryId: '--delivery-id',
  time: '--event-time',
  entityId: '--entity-id',
};
const TINTS = { required: paint.green, unproven: paint.yellow, optional: paint.cyan };

export function describeProfile({ summary, used, faults, notes, mixed, events }: ProfileReport): string {
  const uses = used.map(({ fact, label, found, text }) => [
    label,
    inert(text) + (found.length === 0 ? paint.dim(` (${OPTIONS[fact]})`) : ''),
  ]);
  const arrival = faults.map(({ text, count: total, examples }) => {
    const places = examples.slice(0, MAX_PLACES).map(shownLocation);
    const where = `(${[...places, ...(total > MAX_PLACES ? ['…'] : [])].join(', ')})`;
    return `  ${paint.yellow(text)}${places.length > 0 ? ` ${paint.dim(where)}` : ''}`;
  });
  const left = mixed.slice(MAX_MIXED).reduce((sum, { fields }) => sum + fields.length, 0);
  const findings = [
    paint.bold('Optional only because event types are mixed'),
    ...mixed.slice(0, MAX_MIXED).map((group) => `  ${inert(describeMixed(group))}`),
    ...(left > 0 ? [`  And ${count(left, 'more field')}, which --format json lists.`] : []),
  ];
  return [
    [paint.bold(summary), ...table(uses), ...arrival, ...notes.map((note) => `  ${paint.yellow(note)}`)],
    ...events.map(describeEvent),
    ...(mixed.length > 0 ? [findings] : []),
    VERDICT_LEGEND.split(/(?<=\.) /).map(paint.dim),
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function describeEvent({ name, count: payloads, summary, rows }: EventReport): string[] {
  const head = ['Field', 'Present', 'Verdict', 'Types', 'Values'].map(paint.dim);
  const cells = rows.filter((row) => !isImplied(row)).map((row) => cellsOf(row, payloads));
  return [`${paint.bold(oneLine(name))}: ${summary}`, ...(cells.length > 0 ? table([head, ...cells]) : [])];
}

function cellsOf(row: FieldRow, all: number): string[] {
  const { name, present, of, payloads, verdict, bound, types, histogram, details } = row;
  const own = verdict
    ? `${number(present)}/${number(of)}${present < of ? ` (${printShare(present, of)})` : ''}`
    : number(present);
  const tallest = Math.max(...(histogram?.bins ?? []).map((bin) => bin.count));
  const bars = histogram?.bins.map((bin) => BARS[Math.ceil((bin.count / tallest) * BARS.length) - 1] ?? ' ') ?? [];
  return [
    oneLine(name || '(the payload)'),
    payloads === undefined ? own : `${own} items, in ${number(payloads)}/${number(all)} payloads`,
    verdict ? TINTS[verdict](verdict) + (bound ? paint.dim(` <${bound}`) : '') : '',
    types.map(([type, times]) => (types.length > 1 ? `${type} ${number(times)}` : type)).join(', '),
    [oneLine(details.join('; ')), ...(bars.length > 2 && present >= 20 ? [paint.dim(bars.join(''))] : [])].join(' '),
  ];
}

function oneLine(text: string): string {
  return inert(text).replace(/[\n\t]/g, (space) => JSON.stringify(space).slice(1, -1));
}

/** A cell that is far wider than the others pushes only its own row. */
function table(rows: readonly (readonly string[])[]): string[] {
  const sizes = rows.map((row) =>
    row.slice(0, -1).map((cell) => columnsOf(cell.includes('\x1b') ? stripVTControlCharacters(cell) : cell)),
  );
  const widths = (sizes[0] ?? []).map((_, column) =>
    sizes.reduce((widest, { [column]: size = 0 }) => (size > MAX_COLUMN ? widest : Math.max(widest, size)), 0),
  );
  return rows.map((row, index) => {
    const gap = (column: number): number => Math.max(0, (widths[column] ?? 0) - (sizes[index]?.[column] ?? 0));
    return `  ${row.map((cell, column) => cell + ' '.repeat(gap(column))).join('  ')}`.trimEnd();
  });
}
