import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';

const PATIENCE_MS = 300;

/** Ends a request that the editor has cancelled, before or while it waits. */
export function unlessCancelled<Result>(
  token: CancellationToken,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.'));
    if (token.isCancellationRequested) return cancel();
    token.onCancellationRequested(cancel);
    Promise.resolve(work()).then(resolve, reject);
  });
}

/** Resolves when an answer should wait no longer. */
export function patience(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, PATIENCE_MS).unref());
}

/** Waits for something that is usually quick. */
export function briefly(work: Promise<unknown> | undefined): Promise<unknown> {
  return Promise.race([work, patience()]);
}

/** Aborts when one of the tokens is cancelled. */
export function signalOf(...tokens: (CancellationToken | undefined)[]): AbortSignal {
  const aborter = new AbortController();
  for (const token of tokens) token?.onCancellationRequested(() => aborter.abort());
  return aborter.signal;
}
