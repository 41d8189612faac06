/** The page of a profile. */
import type { Finding, ProfileView, ReplayView } from '../../server/src/lsp/protocol/profiling';
import { button, element, fill, isPlain, prose, redraw } from './dom';
import { remember, send } from './editor';
import { Fields } from './fields';
import { deliveriesOf, mixedOf, replayOf } from './findings';
import type { Status, ToPage } from './messages';
import { Tab, Tabs } from './tabs';
import './page.css';
import './fields.css';
import './charts.css';
import './detail.css';

const parts = {
  fields: new Tab('fields', 'Fields'),
  deliveries: new Tab('deliveries', 'Deliveries'),
  mixed: new Tab('mixed', 'Mixed events'),
  replay: new Tab('replay', 'Replay'),
};
const tabs = new Tabs(Object.values(parts));
const fields = new Fields();
const title = element('h1', {}, 'Profile');
const summary = element('span', { class: 'text faint', role: 'status' });
const progress = element('progress', { 'aria-label': 'Progress', max: 1 });
const failure = element('p', { class: 'failure', role: 'alert' });
const refresh = button('secondary', () => send({ kind: status.kind === 'working' ? 'cancel' : 'refresh' }));
const save = button('secondary', () => send({ kind: 'save' }), 'Save Profile');
const content = element('main', { hidden: '' }, tabs.element, ...Object.values(parts).map(({ panel }) => panel));

let view: ProfileView | undefined;
let replay: ReplayView | undefined;
let status: Status = { kind: 'working', text: 'Reading the payloads' };

function drawHead(): void {
  const work = status.kind === 'working' ? status : undefined;
  // Work that is soon over leaves the summary as it is.
  summary.textContent = work && (!view || work.share !== undefined) ? `${work.text}…` : (view?.summary ?? '');
  progress.hidden = !work;
  if (work?.share === undefined) progress.removeAttribute('value');
  else progress.value = work.share;
  refresh.textContent = work ? 'Cancel' : 'Refresh';
  save.hidden = !view || view.isStored;
  fill(failure, status.kind === 'failed' ? prose(status.text) : []);
}

function drawProfile(shown: ProfileView): void {
  remember({ subject: shown.subject });
  title.textContent = shown.title;
  content.hidden = false;
  fields.show(shown);
  const goTo = (event: string, field: string): void => {
    tabs.select('fields');
    fields.goTo(event, field);
  };
  redraw(parts.deliveries.panel, deliveriesOf(shown));
  redraw(parts.mixed.panel, mixedOf(shown, goTo));
  parts.deliveries.count = problemsIn(shown.faults);
  parts.mixed.count = shown.mixed.reduce((sum, group) => sum + group.fields.length, 0);
  send({ kind: 'drawn' });
}

function problemsIn(findings: readonly Finding[]): number {
  return findings.filter(({ tone }) => tone === 'bad').length;
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToPage>) => {
  if (message.kind === 'status') ({ status } = message);
  else if (message.kind === 'replay') ({ replay } = message);
  else if (message.kind === 'profile') drawProfile((view = message.view));
  if (view && message.kind !== 'status') {
    redraw(parts.replay.panel, replayOf(view, replay));
    parts.replay.count = problemsIn(replay?.findings ?? []);
  }
  drawHead();
});

window.addEventListener('keydown', (event) => {
  const isFind = event.key === 'f' && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
  const isSlash = event.key === '/' && isPlain(event) && !(event.target as Element).matches('input, select');
  if (!isFind && !isSlash) return;
  event.preventDefault();
  tabs.select('fields');
  fields.focusFilter();
});

fill(parts.fields.panel, fields.parts);
document.body.append(progress, element('header', {}, title, summary, refresh, save), failure, content);
drawHead();
send({ kind: 'ready' });
