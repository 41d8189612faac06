import { element, isPlain } from './dom';
import { remember, state } from './editor';

export class Tab {
  private readonly badge = element('span', { class: 'badge' });
  readonly button: HTMLElement;
  readonly panel: HTMLElement;

  constructor(
    readonly id: string,
    label: string,
  ) {
    const [tab, panel] = [`tab-${id}`, `panel-${id}`];
    this.button = element('button', { role: 'tab', id: tab, 'aria-controls': panel }, label, this.badge);
    this.panel = element('div', {
      role: 'tabpanel',
      id: panel,
      'aria-labelledby': tab,
      tabindex: id === 'fields' ? undefined : 0,
    });
  }

  set count(findings: number) {
    this.badge.textContent = findings > 0 ? findings.toLocaleString('en-US') : '';
  }
}

/** One stop of the Tab key. The arrows move within it. */
export class Tabs {
  readonly element: HTMLElement;

  constructor(private readonly tabs: readonly Tab[]) {
    this.element = element(
      'div',
      { role: 'tablist', 'aria-label': 'Parts of the profile' },
      ...tabs.map(({ button }) => button),
    );
    for (const [index, { id, button }] of tabs.entries()) {
      button.addEventListener('click', () => this.select(id));
      button.addEventListener('keydown', (event) => {
        const to = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
        const next = to === undefined || !isPlain(event) ? undefined : tabs.at(to % tabs.length);
        if (!next) return;
        event.preventDefault();
        this.select(next.id);
        next.button.focus();
      });
    }
    this.select(state.tab);
  }

  select(tab: string): void {
    remember({ tab });
    for (const { id, button, panel } of this.tabs) {
      button.setAttribute('aria-selected', String(id === tab));
      button.tabIndex = id === tab ? 0 : -1;
      panel.hidden = id !== tab;
    }
  }
}
