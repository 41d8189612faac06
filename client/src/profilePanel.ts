import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Range } from '../../server/src/lsp/protocol';
import { CLOSE_PROFILE, LOCATE_FIELD, PROFILE, REPLAY } from '../../server/src/lsp/protocol/profiling';
import type { ProfileParams, ProfileSubject, ProfileView } from '../../server/src/lsp/protocol/profiling';
import type { ProgressParams, ReplayView, ViewParams } from '../../server/src/lsp/protocol/profiling';
import type { FromPage, Status, ToPage } from '../webview/messages';
import type { Host } from './host';
import { withoutLinks } from './labels';
import { toRange } from './places';
import { saveProfile } from './profileSaving';

export const VIEW_TYPE = 'jsonataFlows.profile';
/** How long typing has to pause before the view follows. */
const PAUSE_MS = 400;

/** One profile's webview. A hidden page is thrown away, so what it shows is kept here. */
export class ProfilePanel {
  readonly id = randomUUID();
  private view: ProfileView | undefined;
  private replay: ReplayView | undefined;
  private status: Status = { kind: 'working', text: 'Reading the payloads' };
  private isOutdated = true;
  private isClosed = false;
  private work: { readonly method: string; readonly canceller: vscode.CancellationTokenSource } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly waiting: ((view: ProfileView | undefined) => void)[] = [];

  constructor(
    private readonly host: Host,
    private readonly panel: vscode.WebviewPanel,
    private subject: ProfileSubject,
  ) {
    const { webview } = panel;
    const folder = vscode.Uri.joinPath(host.context.extensionUri, 'dist', 'webview');
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = pageOf(webview, folder);
    webview.onDidReceiveMessage((message: FromPage) =>
      this.receive(message).catch((error: Error) => vscode.window.showErrorMessage(withoutLinks(error.message))),
    );
    panel.onDidChangeViewState(() => this.catchUp());
    panel.onDidDispose(() => {
      this.isClosed = true;
      clearTimeout(this.timer);
      this.stop();
      this.settle(undefined);
      if (host.client.isRunning())
        void host.client.sendNotification(CLOSE_PROFILE, { view: this.id } satisfies ViewParams);
    });
  }

  /** The flows of one file share a panel. */
  isOf({ flow, captures }: ProfileSubject): boolean {
    const own = this.subject;
    return captures ? String(captures) === String(own.captures) : !own.captures && flow?.uri === own.flow?.uri;
  }

  /** Gives the view once the page has drawn it, or nothing if it cannot. */
  show(subject: ProfileSubject): Promise<ProfileView | undefined> {
    this.subject = subject;
    void this.load();
    this.panel.reveal();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  progress({ text, share }: ProgressParams): void {
    if (this.work) this.setStatus({ kind: 'working', text, share });
  }

  outdate(): void {
    this.isOutdated = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.catchUp(), PAUSE_MS);
  }

  /** A profile at work is left to end, or a capture that keeps growing would never show. */
  private catchUp(): void {
    if (this.isOutdated && this.panel.visible && this.work?.method !== PROFILE) void this.load();
  }

  private async load(isAfresh = false): Promise<void> {
    this.isOutdated = false;
    const view = await this.ask<ProfileView>(PROFILE, 'Reading the payloads', isAfresh);
    if (!view) return;
    [this.view, this.subject] = [view, view.subject];
    this.panel.title = `Profile: ${view.title}`;
    this.post({ kind: 'profile', view });
    // The last replay stands while a quick one is made, so that the page does not flicker.
    if (view.replays === 'unasked') await this.loadReplay();
    else this.setReplay(undefined);
  }

  private async loadReplay(): Promise<void> {
    const replay = await this.ask<ReplayView>(REPLAY, 'Replaying the deliveries');
    if (replay || !this.work) this.setReplay(replay);
  }

  /** It takes the place of any earlier request. Nothing comes of one that is cancelled or fails. */
  private async ask<Result>(method: string, text: string, isAfresh?: boolean): Promise<Result | undefined> {
    this.stop();
    this.work = { method, canceller: new vscode.CancellationTokenSource() };
    const { token } = this.work.canceller;
    this.setStatus({ kind: 'working', text });
    const params: ProfileParams = { view: this.id, subject: this.subject, isAfresh };
    const [result, status] = await this.host.client.sendRequest<Result | null>(method, params, token).then(
      (answer): [Result | null, Status] => [answer, { kind: 'idle' }],
      (error: Error): [null, Status] => [null, { kind: 'failed', text: error.message }],
    );
    if (token.isCancellationRequested) return undefined;
    this.work = undefined;
    this.setStatus(status);
    if (!result && method === PROFILE) this.settle(undefined);
    if (this.isOutdated) this.outdate();
    return result ?? undefined;
  }

  private stop(): void {
    this.work?.canceller.cancel();
    this.work = undefined;
  }

  private async receive(message: FromPage): Promise<unknown> {
    const { client } = this.host;
    switch (message.kind) {
      case 'ready':
        if (this.view) this.post({ kind: 'profile', view: this.view });
        this.setReplay(this.replay);
        this.setStatus(this.status);
        return this.catchUp();
      case 'drawn':
        return this.settle(this.view);
      case 'refresh':
        return this.load(true);
      case 'cancel':
        this.isOutdated = false;
        this.stop();
        this.settle(undefined);
        return this.setStatus({ kind: 'failed', text: 'Cancelled. Refresh to start again.' });
      case 'save':
        return saveProfile(client, this.subject);
      case 'replay':
        return this.subject.flow ? this.loadReplay() : this.chooseFlow();
      case 'open':
        return this.open(message.uri, message.range);
      case 'openField':
        return this.open(message.params.uri, await client.sendRequest<Range>(LOCATE_FIELD, message.params));
    }
  }

  private async chooseFlow(): Promise<void> {
    const options = { title: 'Replay through a flow', openLabel: 'Replay', filters: { Flows: ['yaml', 'yml'] } };
    const [uri] = (await vscode.window.showOpenDialog(options)) ?? [];
    if (!uri) return;
    const before = this.subject;
    const chosen = (this.subject = { ...before, flow: { uri: uri.toString() } });
    await this.load();
    // A file that is no flow must not stay chosen.
    if (this.subject === chosen) this.subject = before;
    else if (this.view?.replays === 'asked') await this.loadReplay();
  }

  /** Beside the view, so that it stays in sight. */
  private async open(uri: string, range: Range): Promise<void> {
    const own = this.panel.viewColumn;
    const others = vscode.window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== own);
    const holder = others.find(({ tabs }) =>
      tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri),
    );
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), {
      viewColumn: (holder ?? others[0])?.viewColumn ?? vscode.ViewColumn.Beside,
      selection: toRange(range),
    } satisfies vscode.TextDocumentShowOptions);
  }

  private setStatus(status: Status): void {
    this.post({ kind: 'status', status: (this.status = status) });
  }

  private setReplay(replay: ReplayView | undefined): void {
    this.post({ kind: 'replay', replay: (this.replay = replay) });
  }

  private settle(view: ProfileView | undefined): void {
    for (const resolve of this.waiting.splice(0)) resolve(view);
  }

  private post(message: ToPage): void {
    if (!this.isClosed) void this.panel.webview.postMessage(message);
  }
}

/** It holds nothing of the user's. The script builds the rest. */
function pageOf(webview: vscode.Webview, folder: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Payload profile</title>
    <link rel="stylesheet" nonce="${nonce}" href="${address('profile.css')}">
  </head>
  <body><script nonce="${nonce}" src="${address('profile.js')}"></script></body>
</html>`;
}
