/** Bars and histograms. Each stands beside its figures in words, so none is announced. */
import type { FieldView, Part } from '../../server/src/lsp/protocol/profiling';
import { element, sized } from './dom';

const VERDICT_MARKS = { required: '●', unproven: '◐', optional: '○' };

export function bar(...pieces: HTMLElement[]): HTMLElement {
  return element('span', { class: 'bar', 'aria-hidden': true }, ...pieces);
}

/** Solid for a value, hatched for null, and empty for absent. */
export function presenceBar(share: number, nulls = 0): HTMLElement {
  const isFull = share === 1;
  // However rare absence is, it shows.
  const scale = isFull ? 1 : Math.min(1, 0.96 / share);
  return bar(sized('value', 'width', (share - nulls) * scale), sized('null', 'width', nulls * scale));
}

export function typeBar(types: readonly Part[]): HTMLElement {
  return bar(...types.map(({ label, share }) => sized(`type ${label}`, 'width', share)));
}

export function columns(parts: readonly Part[]): HTMLElement[] {
  const tallest = Math.max(...parts.map(({ share }) => share));
  return parts.map(({ share }) => sized('column', 'height', share / tallest));
}

export function sparkline(parts: readonly Part[]): HTMLElement {
  return element('span', { class: 'sparkline', 'aria-hidden': true }, ...columns(parts));
}

export function verdictLabel({ verdict }: Pick<FieldView, 'verdict'>): HTMLElement | undefined {
  const mark = verdict && element('span', { class: `mark ${verdict}`, 'aria-hidden': true }, VERDICT_MARKS[verdict]);
  return mark && element('span', {}, mark, verdict);
}
