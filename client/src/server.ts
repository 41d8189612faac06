import { ExecuteCommandRequest, type LanguageClient } from 'vscode-languageclient/node';
import { commandId, type CommandName, type CommandResults, type Target } from '../../server/src/lsp/protocol';

/** The commands of the language server. */
export class Server {
  constructor(private readonly client: LanguageClient) {}

  execute<Name extends CommandName>(name: Name, target: Target): Promise<CommandResults[Name]> {
    const params = { command: commandId(name), arguments: [target] };
    return this.client.sendRequest(ExecuteCommandRequest.type, params) as Promise<CommandResults[Name]>;
  }
}
