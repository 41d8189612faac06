import * as vscode from 'vscode';
import { IMPORT_FIXTURES, type ImportParams, type ImportReport } from '../../server/src/lsp/protocol/importing';
import { registerFlowCommand, type Host } from './host';
import { withoutLinks } from './labels';

const MAX_SHOWN_PROBLEMS = 3;

export function registerImporting({ client }: Host): vscode.Disposable[] {
  return [
    registerFlowCommand<ImportParams>('importFixtures', async (target) => {
      const captures = target.captures ?? (await pickCaptures());
      if (!captures) return undefined;
      const keepCredentials = target.keepCredentials ?? (target.captures ? false : await askAboutCredentials());
      if (keepCredentials === undefined) return undefined;
      const report = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'Importing fixtures' },
        () => client.sendRequest<ImportReport>(IMPORT_FIXTURES, { ...target, captures, keepCredentials }),
      );
      void tell(report);
      return report;
    }),
  ];
}

async function pickCaptures(): Promise<string[] | undefined> {
  const uris = await vscode.window.showOpenDialog({
    title: 'Import fixtures from HAR, .http, webhook.site, ngrok, Hookdeck or Kestra',
    openLabel: 'Import',
    canSelectMany: true,
    filters: { Captures: ['har', 'http', 'json', 'jsonl', 'ndjson'], 'All files': ['*'] },
  });
  return uris?.map((uri) => uri.toString());
}

async function askAboutCredentials(): Promise<boolean | undefined> {
  const choices = [
    { label: 'Leave out credentials', description: 'the URL, signatures, tokens and cookies', keeps: false },
    { label: 'Keep credentials', description: 'for a flow that checks a signature', keeps: true },
  ];
  return (await vscode.window.showQuickPick(choices, { placeHolder: 'Fixtures are usually committed' }))?.keeps;
}

async function tell({ written: [first], summary, problems }: ImportReport): Promise<void> {
  const more = problems.length - MAX_SHOWN_PROBLEMS;
  const shown = [...problems.slice(0, MAX_SHOWN_PROBLEMS), ...(more > 0 ? [`And ${more} more`] : [])];
  const message = withoutLinks([summary, ...shown.map((problem) => `${problem}.`)].join(' '));
  const show = problems.length > 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  if ((await show(message, ...(first === undefined ? [] : ['Open']))) && first !== undefined)
    await vscode.window.showTextDocument(vscode.Uri.parse(first), { viewColumn: vscode.ViewColumn.Beside });
}
