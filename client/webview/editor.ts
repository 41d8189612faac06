/** The page's way to the extension, and the state that outlasts it. */
import type { FromPage, PageState } from './messages';

const api = acquireVsCodeApi<PageState>();
const current: PageState = { tab: 'fields', filter: '', show: 'all', collapsed: [], scrollTop: 0, ...api.getState() };

export const state: Readonly<PageState> = current;

export function remember(change: Partial<PageState>): void {
  api.setState(Object.assign(current, change));
}

export function send(message: FromPage): void {
  api.postMessage(message);
}
