/** What "Measure cost" shows, as plain text. */
import { SIZES, type Measurement, type Measurements } from '../jsonata/cost/measure';
import { abbreviate, number } from '../text/words';

const COLUMN = 13;

export interface CostText {
  readonly text: string;
  /** Where the part on each version starts. */
  readonly lines: readonly number[];
}

/** `titles` has one for each measurement, and none for the expression as written. */
export function costText(
  heading: string,
  titles: readonly (string | undefined)[],
  { lists, measurements }: Measurements,
): CostText {
  const text = [abbreviate(heading, 200), `Grown: ${abbreviate(lists.join(', '), 200)}`];
  const lines = measurements.map((measurement, index) => {
    const title = titles[index];
    const start = text.push('');
    text.push(title === undefined ? 'As written' : `After: ${abbreviate(title, 1000)}`);
    text.push(
      ...rowsOf(measurement, index > 0 ? measurements[0] : undefined).map(
        ([label, row]) => `  ${label.padEnd(9)}${row}`,
      ),
    );
    return start;
  });
  if (measurements.some(({ steps }) => steps.some(({ isProjected }) => isProjected)))
    text.push('', '≈ is projected from the smaller sizes.');
  return { text: `${text.join('\n')}\n`, lines };
}

function rowsOf(measurement: Measurement, written: Measurement | undefined): [string, string][] {
  const { steps, exponent, hottest, isSame, problem } = measurement;
  const columns = (cells: readonly string[]): string =>
    cells
      .map((cell) => `${cell} `.padEnd(COLUMN))
      .join('')
      .trimEnd();
  const counts = steps.map(({ count, isProjected }) => (isProjected ? `≈ ${rounded(count)}` : number(count)));
  const [before, now] = [written?.steps[SIZES.length - 1], steps[SIZES.length - 1]];
  const rows: [string, string | false | undefined][] = [
    ['Items', steps.length > 0 && columns(SIZES.slice(0, steps.length).map(number))],
    ['Steps', columns(counts)],
    ['Growth', exponent !== undefined && growthOf(exponent)],
    ['Hottest', hottest && `${Math.floor(hottest.share * 100)}% in ${abbreviate(hottest.text, 58)}`],
    ['Gain', before && now && gainOf(before.count / now.count)],
    ['Result', isSame !== undefined && (isSame ? 'the same on this data' : 'DIFFERENT on this data')],
    ['Stopped', problem && `At ${number(SIZES[steps.length] ?? 0)} items. ${abbreviate(problem, 200)}`],
  ];
  return rows.flatMap(([label, row]) => (row ? [[label, row]] : []));
}

function growthOf(exponent: number): string {
  const limits = [
    [0.3, 'constant'],
    [1.15, 'linear'],
    [1.6, 'more than linear'],
    [2.4, 'quadratic'],
    [3.4, 'cubic'],
  ] as const;
  const [, name = 'explosive'] = limits.find(([limit]) => exponent < limit) ?? [];
  return `${name}: ten times the items take ${rounded(10 ** exponent)} times the steps`;
}

function gainOf(ratio: number): string {
  const at = `at ${number(SIZES.at(-1) ?? 0)} items`;
  return ratio < 1.1 ? `none in steps ${at}` : `${rounded(ratio)} times fewer steps ${at}`;
}

function rounded(amount: number): string {
  return number(Number(amount.toPrecision(2)));
}
