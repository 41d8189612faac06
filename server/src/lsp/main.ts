import { connect } from './lifecycle';
import { logFault } from './log';
import { serve } from './server';

const connection = connect();
// One fault must not take the checks of every open flow with it.
process.on('uncaughtException', (error) => logFault(connection, 'The server met a fault', error));
connection.onInitialize((params) => serve(connection, params));
connection.listen();
