import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import { lazy } from '../shape/shape';
import type { Session } from '../workspace/session';
import { refuseUnreadable } from './convert';
import type { ProfileRequests } from './profileRequests';
import { CLOSE_PROFILE, LOCATE_FIELD, PROFILE, REPLAY, SAVE_PROFILE } from './protocol/profiling';
import type { LocateParams, ProfileParams, SaveParams, ViewParams } from './protocol/profiling';
import { signalOf } from './waiting';

export function serveProfiling(connection: Connection, session: Session): void {
  const loaded = lazy(async () => new (await import('./profileRequests')).ProfileRequests(connection, session));
  const answer = <Params>(
    method: string,
    work: (requests: ProfileRequests, params: Params, signal: AbortSignal) => unknown,
  ): unknown =>
    connection.onRequest(method, async (params: Params, token: CancellationToken) => {
      if (token.isCancellationRequested) return null;
      const signal = signalOf(token);
      try {
        return await work(await loaded(), params, signal);
      } catch (error) {
        refuseUnreadable(error);
      }
    });
  answer<ProfileParams>(PROFILE, (requests, params, signal) => requests.profile(params, signal));
  answer<ProfileParams>(REPLAY, (requests, params, signal) => requests.replay(params, signal));
  answer<SaveParams>(SAVE_PROFILE, (requests, params, signal) => requests.save(params, signal));
  answer<LocateParams>(LOCATE_FIELD, (requests, params) => requests.locate(params));
  connection.onNotification(CLOSE_PROFILE, async (params: ViewParams) => (await loaded()).close(params));
}
