/** What the language server offers beyond the standard protocol. The extension imports this folder and no other. */

export { mayBeForKestra } from '../../flow/firstLook';

export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface InitializationOptions {
  /** The client draws `RUN_THROUGH` and has the commands itself. Any other gets inlay hints and server commands. */
  readonly drawsRunThrough?: boolean;
  /** Another extension reports YAML syntax errors. */
  readonly hasYamlChecker?: boolean;
  /** Kestra's extension completes Pebble's names, up to `outputs.<task>.<property>`. */
  readonly hasKestraExtension?: boolean;
}

/** Server to client, whenever a flow or its fixture changes, and again when the run has ended. */
export const RUN_THROUGH = 'jsonataFlows/runThrough';
/** Client to server: the cursor is in a file that may be a fixture. */
export const FOCUS = 'jsonataFlows/focus';

export type MarkState = 'SUCCESS' | 'WARNING' | 'FAILED' | 'SKIPPED' | 'UNSIMULATED' | 'NOT_RUN';

export interface RunThroughParams {
  readonly uri: string;
  readonly version: number;
  readonly isRunning: boolean;
  /** Text for the end of a line. One with a state is about a step or the flow; one without is a value. */
  readonly annotations: readonly { readonly line: number; readonly text: string; readonly state?: MarkState }[];
  readonly dimmed: readonly Range[];
  readonly flows: readonly {
    readonly line: number;
    readonly fixture?: string;
    readonly takesFixtures: boolean;
    readonly status?: { readonly text: string; readonly state: MarkState };
  }[];
}

export interface FocusParams {
  readonly uri: string;
  readonly line: number;
}

/** The one argument of every command. */
export interface Target {
  readonly uri: string;
  /** Any line of the flow or, for `runTransform` and `measureCost`, of the task. */
  readonly line?: number;
  /** Which of the file's flows, in place of `line`. */
  readonly flow?: number;
  readonly task?: string;
  readonly part?: 'input' | 'output' | 'request';
  /** For `pickFixture`: its name. Without it, nothing is picked. */
  readonly fixture?: string;
  /** For `newFixture`: its text. Without it, a skeleton is written. */
  readonly payload?: string;
}

export interface FileLocation {
  readonly uri: string;
  readonly line: number;
}

/** A part of a step, as JSON if it is JSON. */
export interface StepText {
  readonly flow: number;
  readonly task: string;
  readonly text: string;
}

/** How the steps of a transform grow with its input, before and after each fix. */
export interface CostReport {
  readonly task: string;
  readonly text: string;
  /** The file that was measured. The edits fit no other. */
  readonly flowText: string;
  /** Each with the line of `text` that is about it. */
  readonly fixes: readonly {
    readonly line: number;
    readonly edit: { readonly range: Range; readonly newText: string };
  }[];
}

/** What each command answers, through `workspace/executeCommand`, under the name `jsonataFlows.<key>`. */
export interface CommandResults {
  run: null;
  clear: null;
  format: null;
  pickFixture: { readonly fixtures: readonly string[]; readonly current?: string };
  openFixture: FileLocation;
  newFixture: FileLocation;
  writeMock: FileLocation;
  runTransform: StepText;
  openStep: StepText;
  /** Null if it was cancelled. */
  measureCost: CostReport | null;
}

export type CommandName = keyof CommandResults;

export function commandId(name: CommandName): string {
  return `jsonataFlows.${name}`;
}
