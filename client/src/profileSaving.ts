import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { SAVE_PROFILE } from '../../server/src/lsp/protocol/profiling';
import type { ProfileSubject, SaveParams, SaveResult } from '../../server/src/lsp/protocol/profiling';
import { withoutLinks } from './labels';

/** Gives the URI of the file, unless the user thinks better of it. Captures without a flow have no place for it. */
export async function saveProfile(client: LanguageClient, subject: ProfileSubject): Promise<string | undefined> {
  const destination = subject.flow ? undefined : await askForFile(subject);
  if (!subject.flow && destination === undefined) return undefined;
  let result = await request(client, { subject, destination });
  if (result && 'question' in result) {
    if (!(await vscode.window.showWarningMessage(result.question, { modal: true }, 'Replace'))) return undefined;
    result = await request(client, { subject, destination, isConfirmed: true });
  }
  if (!result || 'question' in result) return undefined;
  const { uri, message } = result;
  void vscode.window
    .showInformationMessage(withoutLinks(message), 'Open')
    .then((choice) => choice && vscode.window.showTextDocument(vscode.Uri.parse(uri)));
  return uri;
}

async function askForFile({ captures: [first = ''] = [] }: ProfileSubject): Promise<string | undefined> {
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.parse(first), '..', '_profile.json');
  const options = { title: 'Save the profile', defaultUri, filters: { JSON: ['json'] } };
  return (await vscode.window.showSaveDialog(options))?.toString();
}

function request(client: LanguageClient, params: SaveParams): Thenable<SaveResult | null> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Saving the profile', cancellable: true };
  return vscode.window.withProgress(options, (_, token) =>
    client.sendRequest<SaveResult | null>(SAVE_PROFILE, params, token),
  );
}
