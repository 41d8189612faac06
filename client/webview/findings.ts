/** The tabs that are text: how the deliveries arrived, what the flow did with them, and what pooling hides. */
import type { Finding, NamedFile, Place, ProfileView, ReplayView } from '../../server/src/lsp/protocol/profiling';
import { button, element, prose, type Child } from './dom';
import { send } from './editor';

const MARKS = { good: ['✓', 'Good:'], bad: ['✗', 'Problem:'], plain: ['•', undefined] };
const [MAX_EXAMPLES, MAX_FIELDS] = [5, 40];

export function nameOf(files: readonly NamedFile[], { file, line }: Place): string {
  const name = files[file]?.name ?? '';
  return line > 0 || !name.endsWith('.json') ? `${name}:${line + 1}` : name;
}

export function deliveriesOf({ used, faults, notes, files, legend }: ProfileView): Child[] {
  const facts = used.flatMap(({ label, text }) => [element('dt', {}, label), element('dd', {}, ...prose(text))]);
  const none: Finding = { text: 'No duplicate, disorder or bad record was found.', tone: 'plain', examples: [] };
  return [
    element('h2', {}, 'Duplicates, order and bad records'),
    listOf(faults.length > 0 ? faults : [none], files),
    ...notes.map(noteOf),
    element('h2', {}, 'What was recognised'),
    element('dl', {}, ...facts),
    noteOf(
      'To say where these are, give `type`, `deliveryId`, `time` or `entityId` under `events` in `_defaults.json`.',
    ),
    element('h2', {}, 'Verdicts'),
    noteOf(legend),
  ];
}

export function replayOf({ isStored, subject, events }: ProfileView, replay: ReplayView | undefined): Child[] {
  if (replay)
    return [element('h2', {}, replay.summary), listOf(replay.findings, replay.files), ...replay.notes.map(noteOf)];
  const about =
    'A replay runs a flow on each delivery, in the order of arrival, and shows what it would forward twice or out of order. Nothing is sent.';
  return [
    element('p', {}, about),
    isStored || events.length === 0
      ? noteOf('There are no deliveries here to replay.')
      : button('primary', () => send({ kind: 'replay' }), subject.flow ? 'Replay' : 'Choose a Flow…'),
  ];
}

export function mixedOf({ mixed }: ProfileView, goTo: (event: string, field: string) => void): Child[] {
  const items = mixed.map(({ text, event, fields }) => {
    const links = fields.slice(0, MAX_FIELDS).map((name) => button('link', () => goTo(event, name), name));
    return element(
      'li',
      {},
      markOf('plain'),
      element('div', {}, ...prose(text), element('div', { class: 'links' }, ...links)),
    );
  });
  return [
    element('h2', {}, 'Optional only because event types are mixed'),
    items.length > 0
      ? element('ul', { class: 'findings' }, ...items)
      : noteOf('No field would look optional in the whole stream while some event type always has it.'),
  ];
}

function listOf(findings: readonly Finding[], files: readonly NamedFile[]): HTMLElement {
  const items = findings.map(({ text, tone, examples }) => {
    const lines = examples.map(({ text: about, after, ...place }) =>
      element(
        'li',
        {},
        linkTo(files, place),
        after && ' after ',
        after && linkTo(files, after),
        ' ',
        ...prose(about ?? ''),
      ),
    );
    const rest = lines.splice(MAX_EXAMPLES);
    const listed = (some: HTMLElement[]): Child => some.length > 0 && element('ul', { class: 'faint' }, ...some);
    const more =
      rest.length > 0 && element('details', {}, element('summary', {}, `The next ${rest.length}`), listed(rest));
    return element('li', {}, markOf(tone), element('div', {}, ...prose(text), listed(lines), more));
  });
  return element('ul', { class: 'findings' }, ...items);
}

function markOf(tone: Finding['tone']): HTMLElement {
  const [mark, label] = MARKS[tone];
  const role = label ? { role: 'img', 'aria-label': label } : { 'aria-hidden': true };
  return element('span', { class: `mark ${tone}`, ...role }, mark);
}

function linkTo(files: readonly NamedFile[], place: Place): HTMLElement {
  const start = { line: place.line, character: 0 };
  const open = (): void => send({ kind: 'open', uri: files[place.file]?.uri ?? '', range: { start, end: start } });
  return button('link', open, nameOf(files, place));
}

function noteOf(text: string): HTMLElement {
  return element('p', { class: 'faint' }, ...prose(text));
}
