/** The tab with the fields of one event type. */
import type { EventView, FieldView, ProfileView } from '../../server/src/lsp/protocol/profiling';
import { presenceBar } from './charts';
import { detailOf, openExample } from './detail';
import { element, fill, isPlain, redraw } from './dom';
import { remember, state } from './editor';
import { Grid } from './grid';
import type { PageState } from './messages';

const KINDS: Record<string, readonly [label: string, passes: (field: FieldView) => boolean]> = {
  all: ['All fields', () => true],
  read: ['Read by the flow', ({ reads }) => reads.length > 0],
  optional: ['Optional', ({ verdict }) => verdict === 'optional'],
  unproven: ['Unproven', ({ verdict }) => verdict === 'unproven'],
  required: ['Required', ({ verdict }) => verdict === 'required'],
  nulls: ['With nulls', ({ nulls }) => nulls > 0],
  types: ['Of several types', ({ types }) => types.filter(({ label }) => label !== 'null').length > 1],
  mixed: ['By event type', ({ mixed }) => mixed !== undefined],
};

export class Fields {
  private view: ProfileView | undefined;
  private readonly events = element('select', { 'aria-label': 'Event type' });
  private readonly filter = element('input', {
    type: 'text',
    role: 'searchbox',
    placeholder: 'Filter fields',
    'aria-label': 'Filter fields',
    'aria-keyshortcuts': '/',
    spellcheck: false,
  });
  private readonly kinds = element(
    'select',
    { 'aria-label': 'Which fields' },
    ...Object.entries(KINDS).map(([value, [label]]) => element('option', { value }, label)),
  );
  private readonly summary = element('span', { class: 'text', role: 'status' });
  private readonly detail = element('section', { class: 'detail', tabindex: 0, 'aria-label': 'Selected field' });
  private readonly grid: Grid = new Grid({
    onSelect: (field) => {
      const none = element('p', { class: 'faint' }, 'There is no field to show.');
      redraw(this.detail, this.view && field ? detailOf(this.view, field) : [none]);
    },
    onOpen: (field) => this.view && openExample(this.view, field),
  });
  readonly parts = [
    element('div', { class: 'controls' }, this.events, this.filter, this.kinds),
    element('div', { class: 'caption faint' }, this.summary, legend()),
    this.grid.element,
    this.detail,
  ];

  constructor() {
    const { events, filter, kinds } = this;
    events.addEventListener('change', () => this.change({ event: this.view?.events[events.selectedIndex]?.name }));
    kinds.addEventListener('change', () => this.change({ show: kinds.value }));
    filter.addEventListener('input', () => this.change({ filter: filter.value }));
    filter.addEventListener('keydown', (event) => {
      if (!isPlain(event)) return;
      if (event.key === 'Escape') this.change({ filter: '' });
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      this.grid.element.focus();
    });
  }

  show(view: ProfileView): void {
    this.view = view;
    fill(
      this.events,
      view.events.map(({ name, count }) => element('option', {}, `${name} (${count})`)),
    );
    this.events.hidden = view.events.length === 0;
    this.draw();
  }

  focusFilter(): void {
    this.filter.focus();
    this.filter.select();
  }

  /** Shows a field among those that depend on the event type. */
  goTo(event: string, selected: string): void {
    this.change({ event, selected, filter: '', show: 'mixed' });
    this.grid.element.focus();
  }

  private get event(): EventView | undefined {
    return this.view?.events.find(({ name }) => name === state.event) ?? this.view?.events[0];
  }

  private change(change: Partial<PageState>): void {
    remember({ ...change, scrollTop: 0 });
    this.draw();
    this.grid.reveal();
  }

  private draw(): void {
    const { event } = this;
    const all = event?.fields ?? [];
    const words = state.filter.toLowerCase().split(/\s+/).filter(Boolean);
    const [, passes] = KINDS[state.show] ?? [];
    const fields = all.filter(
      (field) => passes?.(field) && words.every((word) => field.name.toLowerCase().includes(word)),
    );
    const isFiltered = words.length > 0 || state.show !== 'all';
    this.events.selectedIndex = this.view?.events.findIndex((one) => one === event) ?? 0;
    this.kinds.value = state.show;
    if (this.filter.value !== state.filter) this.filter.value = state.filter;
    const [shown, total] = [fields, all].map(({ length }) => length.toLocaleString('en-US'));
    const tally = `${isFiltered ? `${shown} of ` : ''}${total} ${all.length === 1 ? 'field' : 'fields'}`;
    this.summary.title = this.summary.textContent = event
      ? `${tally} in ${event.summary}`
      : 'No payload could be read.';
    this.grid.show(fields, isFiltered);
  }
}

function legend(): HTMLElement {
  const keys = [presenceBar(1), 'value', presenceBar(1, 1), 'null', presenceBar(0), 'absent'];
  return element('span', { class: 'legend', 'aria-hidden': true }, ...keys);
}
