/** All that is known of one field. */
import type { FieldView, Part, ProfileView } from '../../server/src/lsp/protocol/profiling';
import { bar, columns, presenceBar, verdictLabel } from './charts';
import { button, element, prose, sized, type Child } from './dom';
import { send } from './editor';
import { nameOf } from './findings';

type Example = FieldView['examples'][number];

export function detailOf(view: ProfileView, field: FieldView): Child[] {
  const { name, label, presence, nulls, payloads, bound, types, chart, details, mixed } = field;
  const group = mixed === undefined ? undefined : view.mixed[mixed];
  const shares = [presence && shareRow(presence, nulls), payloads && shareRow(payloads, 0)];
  const typeRows = types.map((type) => partRow(type, sized(`type ${type.label}`, 'width', type.share)));
  return [
    element(
      'div',
      { class: 'heading' },
      element('h2', {}, name || label),
      verdictLabel(field),
      bound && element('span', { class: 'faint' }, `absent in under ${bound}, with 95% confidence`),
    ),
    element(
      'div',
      { class: 'parts' },
      element('div', {}, ...part('Present in', table(shares)), ...part('Types', table(typeRows))),
      (chart ?? details) &&
        element(
          'div',
          {},
          ...part(chart?.title ?? 'Values', chart && (chart.isOrdered ? histogram(chart.parts) : values(chart.parts))),
          chart?.isOrdered !== false && element('p', { class: 'faint' }, details),
        ),
      element('div', {}, ...examplesOf(view, field), ...readsOf(view, field)),
    ),
    group && element('p', { class: 'faint' }, ...prose(group.text)),
  ];
}

/** Without an example, it opens one that has the field. */
export function openExample({ files }: ProfileView, field: FieldView, given?: Example): void {
  const example = given ?? field.examples.find(({ kind }) => kind === field.types[0]?.label);
  const uri = example && files[example.file]?.uri;
  if (uri) send({ kind: 'openField', params: { uri, line: example.line, field: field.name, kind: example.kind } });
}

function examplesOf(view: ProfileView, field: FieldView): Child[] {
  if (view.isStored) return part('Examples', element('p', { class: 'faint' }, 'A stored profile has none.'));
  const examples = field.examples.toSorted((a, b) => Number(a.kind === 'absent') - Number(b.kind === 'absent'));
  const rows = examples.map((example) =>
    linkRow(
      example.kind,
      button('link', () => openExample(view, field, example), nameOf(view.files, example)),
    ),
  );
  return part('Examples', table(rows));
}

function readsOf({ subject: { flow }, reads }: ProfileView, field: FieldView): Child[] {
  if (!flow) return [];
  const rows = field.reads
    .flatMap((index) => reads[index] ?? [])
    .map(({ range, text }) => {
      const link = button('link', () => send({ kind: 'open', uri: flow.uri, range }), element('code', {}, text));
      return linkRow(`line ${range.start.line + 1}`, link);
    });
  const none = element('p', { class: 'faint' }, 'No line reads it by name.');
  return part('In the flow', rows.length > 0 ? table(rows) : none);
}

function part(title: string, content: Child): Child[] {
  return [element('h3', {}, title), content];
}

function table(rows: readonly Child[]): HTMLElement {
  return element('table', {}, element('tbody', {}, ...rows));
}

function linkRow(label: string, link: HTMLElement): HTMLElement {
  link.title = link.textContent;
  link.setAttribute('aria-label', `${label}: ${link.textContent}`);
  return element('tr', {}, element('th', { scope: 'row' }, label), element('td', { class: 'wide' }, link));
}

function shareRow(share: Part, nulls: number): HTMLElement {
  return figuresRow(share, presenceBar(share.share, nulls));
}

function partRow(one: Part, piece: HTMLElement): HTMLElement {
  return figuresRow(one, bar(piece));
}

function figuresRow({ label, percent, count }: Part, picture: HTMLElement): HTMLElement {
  return element(
    'tr',
    {},
    element('th', { scope: 'row', title: label }, label),
    element('td', {}, picture),
    element('td', { class: 'figure' }, percent),
    element('td', { class: 'faint' }, count),
  );
}

function values(parts: readonly Part[]): HTMLElement {
  return table(parts.map((one) => partRow(one, sized('value', 'width', one.share))));
}

/** A bin's label is a number, or such as "20 to 30". */
function histogram(parts: readonly Part[]): HTMLElement {
  const bins = columns(parts).map((column, index) => {
    const { label = '', count, percent } = parts[index] ?? {};
    const words = `${label}: ${count} (${percent})`;
    return element('div', { role: 'img', title: words, 'aria-label': words }, column);
  });
  const ends = [parts[0]?.label.split(' ')[0], parts.at(-1)?.label.split(' ').at(-1)];
  return element(
    'div',
    { class: 'histogram', role: 'group', 'aria-label': 'Histogram' },
    element('div', { class: 'bins' }, ...bins),
    element(
      'div',
      { class: 'axis faint', 'aria-hidden': true },
      ...[...new Set(ends)].map((end) => element('span', {}, end)),
    ),
  );
}
