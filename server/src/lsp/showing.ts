/** Editors other than VS Code drop the result of a command, so the server has them show it. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MessageType, ShowMessageRequest } from 'vscode-languageserver/node';
import { safeName } from '../payloads/filing';
import { Scratch } from '../workspace/running/scratch';
import { writeWhole } from '../workspace/writing';
import { abilitiesOf } from './abilities';
import { uriOf } from './convert';
import type { Invocation } from './invocation';
import type { CommandName, CommandResults, FileLocation } from './protocol';

const MAX_CHOICES = 100;

/** Lasts as long as the server. */
let results: Scratch | undefined;

/** Gives the fixture that the user picks, if the result is a list of them. */
export async function showResult(call: Invocation, result: CommandResults[CommandName]): Promise<string | undefined> {
  const { connection, target } = call;
  const { showDocument, showMessage } = abilitiesOf(connection).window ?? {};
  if (result === null) return undefined;
  if ('fixtures' in result) {
    if (!showMessage || target.fixture !== undefined || result.fixtures.length === 0) return undefined;
    const picked = await connection.sendRequest(ShowMessageRequest.type, {
      type: MessageType.Info,
      message: 'Pick the fixture to run this flow on',
      actions: result.fixtures.slice(0, MAX_CHOICES).map((title) => ({ title })),
    });
    return picked?.title;
  }
  if (!showDocument?.support) return undefined;
  const { uri, line } =
    'uri' in result
      ? result
      : saved(`${safeName(result.task)}.${'fixes' in result ? 'cost.txt' : `${target.part ?? 'output'}.json`}`, result);
  await showLocation(call, { uri, line });
  return undefined;
}

export async function showLocation({ connection }: Invocation, { uri, line }: FileLocation): Promise<void> {
  const start = { line, character: 0 };
  if (abilitiesOf(connection).window?.showDocument?.support)
    await connection.window.showDocument({ uri, takeFocus: true, selection: { start, end: start } });
}

export function saved(name: string, { text }: { text: string }): FileLocation {
  results ??= new Scratch();
  mkdirSync(results.path, { recursive: true, mode: 0o700 });
  const path = join(results.path, name);
  writeWhole(path, text);
  return { uri: uriOf(path), line: 0 };
}
