declare module '*.css';

/** What VS Code gives the script of a webview. It can be called only once. */
declare function acquireVsCodeApi<State>(): {
  postMessage(message: unknown): void;
  getState(): State | undefined;
  setState(state: State): void;
};
