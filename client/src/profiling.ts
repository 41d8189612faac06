import * as vscode from 'vscode';
import { PROFILE_OUTDATED, PROFILE_PROGRESS } from '../../server/src/lsp/protocol/profiling';
import type { ProfileSubject, ProgressParams, ViewParams } from '../../server/src/lsp/protocol/profiling';
import type { Target } from '../../server/src/lsp/protocol';
import type { PageState } from '../webview/messages';
import { registerFlowCommand, type Host } from './host';
import { onStarted } from './languageClient';
import { ProfilePanel, VIEW_TYPE } from './profilePanel';
import { saveProfile } from './profileSaving';

export function registerProfiling(host: Host): vscode.Disposable[] {
  const { client } = host;
  const panels = new Map<string, ProfilePanel>();
  const adopt = (webview: vscode.WebviewPanel, subject: ProfileSubject): ProfilePanel => {
    const panel = new ProfilePanel(host, webview, subject);
    panels.set(panel.id, panel);
    webview.onDidDispose(() => panels.delete(panel.id));
    return panel;
  };
  const show = (subject: ProfileSubject): ReturnType<ProfilePanel['show']> => {
    const viewColumn = subject.captures ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
    const panel =
      [...panels.values()].find((open) => open.isOf(subject)) ??
      adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Profile', viewColumn), subject);
    return panel.show(subject);
  };
  return [
    // The explorer passes the file that was clicked, and all that are selected.
    vscode.commands.registerCommand('jsonataFlows.profile', (given?: Target | vscode.Uri, all?: unknown) => {
      if (given && !(given instanceof vscode.Uri)) return show(subjectOf(given));
      const editor = vscode.window.activeTextEditor;
      const uri = given ?? editor?.document.uri;
      if (!uri) return void vscode.window.showErrorMessage('Open a Kestra flow or a capture first.');
      if (/\.ya?ml$/i.test(uri.path) || (!given && editor?.document.languageId === 'yaml'))
        return show(subjectOf({ uri: uri.toString(), line: given ? 0 : editor?.selection.active.line }));
      return show({ captures: (Array.isArray(all) && all.length > 0 ? all : [uri]).map(String) });
    }),
    registerFlowCommand('saveProfile', (target) => saveProfile(client, subjectOf(target))),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(webview, state: PageState | undefined) {
        if (state?.subject) adopt(webview, state.subject);
        else webview.dispose();
        return Promise.resolve();
      },
    }),
    client.onNotification(PROFILE_PROGRESS, (params: ProgressParams) => panels.get(params.view)?.progress(params)),
    client.onNotification(PROFILE_OUTDATED, ({ view }: ViewParams) => panels.get(view)?.outdate()),
    onStarted(client, () => panels.forEach((panel) => panel.outdate())),
  ];
}

function subjectOf({ uri, flow: index, line }: Target): ProfileSubject {
  return { flow: { uri, index, line } };
}
