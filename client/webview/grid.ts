/** The tree of fields. Only the rows in sight exist, so it is as quick with any number. */
import type { FieldView } from '../../server/src/lsp/protocol/profiling';
import { element, fill, isPlain } from './dom';
import { remember, state } from './editor';
import { cellsOf, COLUMNS, type Row } from './fieldRow';

/** In pixels. The style sheet takes it from here. */
const ROW_HEIGHT = 26;
const SPARE_ROWS = 10;

interface GridEvents {
  onSelect(field: FieldView | undefined): void;
  onOpen(field: FieldView): void;
}

export class Grid {
  private readonly body = element('div', { role: 'rowgroup', class: 'rows' });
  readonly element = element(
    'div',
    { role: 'treegrid', class: 'grid', tabindex: 0, 'aria-label': 'Fields', 'aria-readonly': true },
    element(
      'div',
      { role: 'row', class: 'head', 'aria-rowindex': 1 },
      ...COLUMNS.map((name) => element('div', { role: 'columnheader' }, name)),
    ),
    this.body,
  );
  private fields: readonly FieldView[] = [];
  private isFlat = false;
  private rows: Row[] = [];
  private selected = 0;
  private readonly drawn = new Map<number, HTMLElement>();

  constructor(private readonly events: GridEvents) {
    this.element.style.setProperty('--row-height', `${ROW_HEIGHT}px`);
    this.element.addEventListener('keydown', (event) => this.press(event));
    this.element.addEventListener('scroll', () => {
      if (this.element.clientHeight > 0) remember({ scrollTop: this.element.scrollTop });
      this.draw();
    });
    new ResizeObserver(() => this.restore()).observe(this.element);
  }

  /** The field that was selected stays so, if it is among them. */
  show(fields: readonly FieldView[], isFlat: boolean): void {
    [this.fields, this.isFlat] = [fields, isFlat];
    const hidesSelected = (name: string): boolean => ['.', '['].some((next) => state.selected?.startsWith(name + next));
    if (!isFlat) remember({ collapsed: state.collapsed.filter((name) => !hidesSelected(name)) });
    const collapsed = new Set(isFlat ? [] : state.collapsed);
    let hiddenBelow = Infinity;
    this.rows = fields.flatMap((field, index) => {
      if (field.depth > hiddenBelow) return [];
      const holdsOthers = !isFlat && (fields[index + 1]?.depth ?? 0) > field.depth;
      const isExpanded = holdsOthers ? !collapsed.has(field.name) : undefined;
      hiddenBelow = isExpanded === false ? field.depth : Infinity;
      return { field, isFlat, isExpanded };
    });
    this.selected = Math.max(
      0,
      this.rows.findIndex(({ field }) => field.name === state.selected),
    );
    this.element.setAttribute('aria-rowcount', String(this.rows.length + 1));
    this.body.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.drawn.clear();
    fill(this.body, []);
    this.restore();
    const field = this.rows[this.selected]?.field;
    // What a filter has found is still selected when it is cleared.
    if (field && isFlat) remember({ selected: field.name });
    this.events.onSelect(field);
  }

  reveal(): void {
    const { scrollTop, clientHeight } = this.element;
    const top = this.selected * ROW_HEIGHT;
    // The head takes the height of one row.
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + 2 * ROW_HEIGHT - clientHeight));
    remember({ scrollTop: this.element.scrollTop });
    this.draw();
  }

  private restore(): void {
    this.element.scrollTop = state.scrollTop;
    this.draw();
  }

  private draw(): void {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const length = Math.ceil(clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    // A screen reader needs the selected row even when it is out of sight.
    const wanted = new Set([...Array.from({ length }, (_, offset) => first + offset), this.selected]);
    for (const [index, row] of this.drawn) if (!wanted.has(index) && this.drawn.delete(index)) row.remove();
    let next: HTMLElement | null = null;
    for (const index of [...wanted].sort((a, b) => b - a)) {
      const row = this.rows[index];
      if (!row) continue;
      next = this.drawn.get(index) ?? this.body.insertBefore<HTMLElement>(this.rowOf(row, index), next);
      this.drawn.set(index, next);
      next.setAttribute('aria-selected', String(index === this.selected));
    }
    this.element.setAttribute('aria-activedescendant', this.drawn.get(this.selected)?.id ?? '');
  }

  private rowOf(row: Row, index: number): HTMLElement {
    const { field, isFlat, isExpanded } = row;
    const place = { 'aria-rowindex': index + 2, 'aria-level': isFlat ? 1 : field.depth + 1 };
    const made = element(
      'div',
      { role: 'row', id: `row-${index}`, ...place, 'aria-expanded': isExpanded },
      ...cellsOf(row),
    );
    made.style.top = `${index * ROW_HEIGHT}px`;
    const isOnTwistie = ({ target }: Event): boolean => (target as Element).matches('.twistie');
    made.addEventListener('click', (event) => {
      this.select(index);
      if (isOnTwistie(event)) this.toggle(field);
    });
    made.addEventListener('dblclick', (event) => isOnTwistie(event) || this.events.onOpen(field));
    return made;
  }

  private select(index: number): void {
    this.selected = Math.max(0, Math.min(this.rows.length - 1, index));
    const field = this.rows[this.selected]?.field;
    remember({ selected: field?.name });
    this.events.onSelect(field);
    this.reveal();
  }

  private toggle({ name }: FieldView): void {
    const others = state.collapsed.filter((one) => one !== name);
    remember({ selected: name, collapsed: others.length < state.collapsed.length ? others : [...others, name] });
    this.show(this.fields, this.isFlat);
  }

  private press(event: KeyboardEvent): void {
    const { rows, selected } = this;
    const row = rows[selected];
    if (!row || !isPlain(event)) return;
    const { field, isExpanded, isFlat } = row;
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2);
    const toParent = (): void => {
      if (!isFlat && field.depth > 0)
        this.select(rows.findLastIndex((one, index) => index < selected && one.field.depth < field.depth));
    };
    const actions: Partial<Record<string, () => unknown>> = {
      ArrowDown: () => this.select(selected + 1),
      ArrowUp: () => this.select(selected - 1),
      PageDown: () => this.select(selected + page),
      PageUp: () => this.select(selected - page),
      Home: () => this.select(0),
      End: () => this.select(rows.length),
      ArrowRight: () => (isExpanded === false ? this.toggle(field) : isExpanded && this.select(selected + 1)),
      ArrowLeft: () => (isExpanded ? this.toggle(field) : toParent()),
      ' ': () => isExpanded === undefined || this.toggle(field),
      Enter: () => this.events.onOpen(field),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
