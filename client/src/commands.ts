import * as vscode from 'vscode';
import type { CommandName, FileLocation, Target } from '../../server/src/lsp/protocol';
import type { CostDocuments } from './costDocuments';
import { registerFlowCommand } from './host';
import { withoutIcons } from './labels';
import type { Server } from './server';
import type { StepDocuments } from './stepDocuments';

interface Choice extends vscode.QuickPickItem {
  readonly choose?: () => Promise<unknown>;
}

export function registerCommands(
  server: Server,
  stepDocuments: StepDocuments,
  costDocuments: CostDocuments,
): vscode.Disposable[] {
  const addFixture = async (target: Target): Promise<void> =>
    show(await server.execute('newFixture', target), { save: true });
  const waysToAdd = (target: Target): Choice[] => [
    {
      label: '$(clippy) New fixture from the clipboard',
      description: 'a payload that you have copied',
      choose: async () => addFixture({ ...target, payload: await vscode.env.clipboard.readText() }),
    },
    {
      label: '$(new-file) New skeleton fixture',
      description: 'made-up values at the paths that the flow reads',
      choose: () => addFixture(target),
    },
    {
      label: '$(cloud-download) Import fixtures',
      description: 'from HAR, .http, webhook.site, ngrok, Hookdeck or a Kestra execution',
      choose: async () => vscode.commands.executeCommand('jsonataFlows.importFixtures', target),
    },
  ];

  const handlers: Record<CommandName, (target: Target) => Promise<unknown>> = {
    run: (target) => server.execute('run', target),
    clear: (target) => server.execute('clear', target),
    format: (target) => server.execute('format', target),
    openStep: (target) => stepDocuments.show(target),
    measureCost: (target) => costDocuments.measure(target),
    openFixture: async (target) => show(await server.execute('openFixture', target), { save: false }),
    writeMock: async (target) => show(await server.execute('writeMock', target), { save: true }),
    newFixture: (target) =>
      target.payload === undefined ? ask(waysToAdd(target), 'Add a fixture') : addFixture(target),
    runTransform: async (target) => {
      const { flow, task } = await server.execute('runTransform', target);
      await stepDocuments.show({ uri: target.uri, flow, task });
    },
    pickFixture: async (target) => {
      const { fixtures, current } = await server.execute('pickFixture', target);
      if (target.fixture !== undefined) return;
      const choices: Choice[] = fixtures.map((fixture) => ({
        label: withoutIcons(fixture),
        description: fixture === current ? 'current' : undefined,
        choose: () => server.execute('pickFixture', { ...target, fixture }),
      }));
      await ask(
        [...choices, { label: '', kind: vscode.QuickPickItemKind.Separator }, ...waysToAdd(target)],
        'Pick the fixture to run this flow on',
      );
    },
  };

  return Object.entries(handlers).map(([name, handler]) => registerFlowCommand(name, handler));
}

async function ask(choices: readonly Choice[], placeHolder: string): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { placeHolder }))?.choose?.();
}

export async function show({ uri, line }: FileLocation, { save }: { save: boolean }): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  const { document } = await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    viewColumn: vscode.ViewColumn.Beside,
    selection,
  });
  if (save) await document.save();
}
