/** What passes between the extension and the profile's page. */
import type { Range } from '../../server/src/lsp/protocol';
import type { LocateParams, ProfileSubject, ProfileView, ReplayView } from '../../server/src/lsp/protocol/profiling';

export type Status =
  | { readonly kind: 'idle' }
  | { readonly kind: 'working'; readonly text: string; readonly share?: number }
  | { readonly kind: 'failed'; readonly text: string };

export type ToPage =
  | { readonly kind: 'profile'; readonly view: ProfileView }
  | { readonly kind: 'replay'; readonly replay: ReplayView | undefined }
  | { readonly kind: 'status'; readonly status: Status };

export type FromPage =
  | { readonly kind: 'ready' | 'drawn' | 'refresh' | 'cancel' | 'save' | 'replay' }
  | { readonly kind: 'open'; readonly uri: string; readonly range: Range }
  | { readonly kind: 'openField'; readonly params: LocateParams };

/** What VS Code keeps for the page while it is hidden, and when the window is reloaded. */
export interface PageState {
  subject?: ProfileSubject;
  tab: string;
  event?: string;
  filter: string;
  /** Which kind of fields. */
  show: string;
  /** The names of fields. */
  collapsed: string[];
  selected?: string;
  scrollTop: number;
}
