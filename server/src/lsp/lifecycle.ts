import {
  createConnection,
  ErrorCodes,
  Message,
  ResponseError,
  type Connection,
  type ConnectionOptions,
} from 'vscode-languageserver/node';

const OUT_OF_TURN = 'jsonataFlows/outOfTurn';

/** A connection that keeps the protocol's order, which the library does not: `initialize` once, and last `shutdown`. */
export function connect(): Connection {
  let stage: 'new' | 'serving' | 'ended' = 'new';
  const options: ConnectionOptions = {
    messageStrategy: {
      handleMessage(message, next) {
        const isRequest = Message.isRequest(message);
        if (!isRequest && !Message.isNotification(message)) return next(message);
        const { method } = message;
        if (method === 'exit') return next(message);
        if (stage !== (method === 'initialize' ? 'new' : 'serving'))
          return isRequest ? next({ ...message, method: OUT_OF_TURN } as Message) : undefined;
        stage = method === 'shutdown' ? 'ended' : 'serving';
        return next(message);
      },
    },
  };
  // VS Code asks for its own channel. Any other editor talks over standard input and output.
  const connection = process.argv.includes('--node-ipc')
    ? createConnection(options)
    : createConnection(process.stdin, process.stdout, options);
  connection.onRequest(OUT_OF_TURN, () =>
    stage === 'new'
      ? new ResponseError(ErrorCodes.ServerNotInitialized, 'The first request must be `initialize`.')
      : new ResponseError(
          ErrorCodes.InvalidRequest,
          `The server is ${stage === 'ended' ? 'shut down' : 'initialized'}.`,
        ),
  );
  return connection;
}
