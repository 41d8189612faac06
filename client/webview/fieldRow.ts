import type { FieldView } from '../../server/src/lsp/protocol/profiling';
import { presenceBar, sparkline, typeBar, verdictLabel } from './charts';
import { element, type Child } from './dom';

export const COLUMNS = ['Field', 'Present', 'Verdict', 'Types', 'Values'];

export interface Row {
  readonly field: FieldView;
  /** In a filtered list, each field has its whole name and no depth. */
  readonly isFlat: boolean;
  /** Only a row that holds others has it. */
  readonly isExpanded?: boolean;
}

export function cellsOf({ field, isFlat, isExpanded }: Row): HTMLElement[] {
  const { name, label, depth, presence, payloads, bound, types, chart, details, reads, mixed } = field;
  const twistie = element('span', { class: isExpanded === undefined ? 'leaf' : 'twistie', 'aria-hidden': true });
  twistie.style.marginLeft = `${isFlat ? 0 : Math.min(depth, 12) * 10}px`;
  const shares = [presence, payloads].filter((part) => part !== undefined);
  const mix = types.map((type) => (types.length > 1 ? `${type.label} ${type.percent}` : type.label)).join(', ');
  const contents: [title: string | undefined, ...Child[]][] = [
    [
      name,
      twistie,
      element('span', { class: 'text name' }, element('bdi', { dir: 'ltr' }, isFlat ? name || label : label)),
      reads.length > 0 && element('span', { class: 'tag read', title: 'The flow reads it' }, 'read'),
      mixed !== undefined && element('span', { class: 'tag extra', title: 'It depends on the event type' }, 'by event'),
    ],
    [shares.map((part) => `${part.count} ${part.label}`).join(', in '), ...presenceOf(field)],
    [
      bound && `Absent in under ${bound}, with 95% confidence`,
      verdictLabel(field),
      bound && text('faint', `<${bound}`),
    ],
    [mix, types.length > 1 && typeBar(types), text('', mix)],
    [details, chart?.isOrdered && chart.parts.length > 2 && sparkline(chart.parts), text('faint', details)],
  ];
  return contents.map(([title, ...children]) => element('div', { role: 'gridcell', title }, ...children));
}

/** Inside a list there are two bars, one above the other. */
function presenceOf({ presence, nulls, payloads }: FieldView): Child[] {
  if (!payloads)
    return presence ? [presenceBar(presence.share, nulls), presence.percent, text('faint extra', presence.count)] : [];
  const items = presence ? [presenceBar(presence.share, nulls), text('', `${presence.percent} of items`)] : [];
  const whole = [presenceBar(payloads.share), text('', `in ${payloads.percent} of payloads`)];
  return [element('span', { class: 'both' }, ...items, ...whole)];
}

function text(kind: string, words: string): HTMLElement {
  return element('span', { class: `text ${kind}` }, words);
}
