import { createConnection } from 'vscode-languageserver/node';
import { startServer } from './server';

// VS Code asks for its own channel. Any other editor talks over standard input and output.
startServer(process.argv.includes('--node-ipc') ? createConnection() : createConnection(process.stdin, process.stdout));
