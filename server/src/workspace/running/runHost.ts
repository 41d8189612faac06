/** The workspace as a run in a worker sees it. Nothing outside it is read on a flow's say-so. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { contentOf, type Content } from '../../data/content';
import type { RecordFormat } from '../../data/printRecord';
import type { Flow, FlowFile } from '../../flow/flow';
import type { RecordSink, RunHost } from '../../flow/run/host';
import type { Task } from '../../flow/task';
import type { FixtureText } from '../../payloads/fixture';
import { NotSimulated } from '../../pebble/errors';
import { code } from '../../text/words';
import { FileError, Files } from '../files';
import { findNamespaceFile } from '../namespaceFiles';
import { searchFlow } from './flowSearch';
import { FileWriter } from './scratch';

/** Stands for a path when a run has searched all flows in vain. */
export const ANY_FLOW = '*';

export interface Place {
  readonly flowPath: string | undefined;
  readonly roots: readonly string[];
  /** The texts that the editor has open, by path. */
  readonly edited: ReadonlyMap<string, string>;
}

export interface Surroundings extends Place {
  /** A folder that the run may make and fill. */
  readonly scratch: string;
  readonly wanted?: {
    /** Each step's records go to a file of JSON Lines in `scratch`. */
    readonly all?: boolean;
    /** This task's are added to a file of the caller's. */
    readonly output?: { readonly task: string; readonly path: string; readonly format: RecordFormat };
  };
}

interface Subject {
  readonly file: FlowFile;
  readonly flow: Flow;
  readonly payload: FixtureText | undefined;
  /** Whether only one task runs. */
  readonly isAlone: boolean;
  readonly onRead: (path: string) => void;
  readonly onMove: () => void;
}

/** Where each flow was last found, which saves the search at the next keystroke. */
const flowPaths = new Map<string, string>();

export class WorkspaceHost implements RunHost {
  payload: Content | undefined;
  private readonly files = new Files();
  private readonly flows = new Map<string, Flow | undefined>();
  private spools = 0;

  constructor(
    private readonly subject: Subject,
    private readonly surroundings: Surroundings,
  ) {
    for (const [path, text] of surroundings.edited) this.files.setUnsaved(path, text);
    this.takePayload(subject.payload);
  }

  /** For the next run, which finds the same flows and files. */
  takePayload(payload: FixtureText | undefined): void {
    const text = payload?.request ? (payload.request.body ?? '') : payload?.text;
    this.payload = payload && (payload.isWhole ? this.files.content(payload.path) : contentOf(text ?? ''));
  }

  flow(namespace: string, id: string): Flow | undefined {
    const key = [this.surroundings.flowPath, namespace, id].join('\0');
    if (!this.flows.has(key)) this.flows.set(key, this.findFlow(key, namespace, id));
    return this.flows.get(key);
  }

  file(name: string): Content | undefined {
    const { flowPath, roots, edited } = this.surroundings;
    if (flowPath === undefined) return undefined;
    const path = findNamespaceFile(name, { flowPath, roots, edited, onRead: this.subject.onRead });
    return path === undefined ? undefined : explained(name, this.files.content(path));
  }

  movesOn(): void {
    this.subject.onMove();
  }

  spool(): FileWriter {
    const { scratch } = this.surroundings;
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    return new FileWriter(join(scratch, String(++this.spools)));
  }

  /** By the flow's text: a step reads the file by the task's id, or by taking all outputs at once. */
  mayRead(task: Task): boolean {
    const { flow, isAlone } = this.subject;
    if (isAlone || !flow.tasks.includes(task)) return !isAlone;
    return flow.templates.some(({ scalar, owner }) => {
      const text = scalar.value.replace(/outputs(?:\.[\w-]+|\[['"][\w-]+['"]\])\.processedItemsTotal/g, '');
      return (owner !== task && text.includes(task.id)) || /outputs(?!\.\w|\[['"])|render|Context/.test(text);
    });
  }

  sinkOf(task: Task): RecordSink | undefined {
    const { all, output } = this.surroundings.wanted ?? {};
    if (output && task === this.subject.flow.task(output.task))
      return Object.assign(new FileWriter(output.path), { format: output.format });
    return all ? Object.assign(this.spool(), { format: 'json' as const }) : undefined;
  }

  private findFlow(key: string, namespace: string, id: string): Flow | undefined {
    const { file, flow: caller, onRead } = this.subject;
    const own = file.flows.find((flow) => flow.id === id && flow.namespace === namespace);
    if (own) return own;
    const wanted = { namespace, id, version: caller.versionSetting };
    const found = searchFlow(wanted, this.surroundings, this.files, flowPaths.get(key));
    if (found) flowPaths.set(key, found.path);
    onRead(found?.path ?? ANY_FLOW);
    return found?.flow;
  }
}

/** A namespace file that cannot be read here says nothing of what Kestra would do. */
function explained(name: string, content: Content): Content {
  return {
    size: () => content.size(),
    *chunks() {
      try {
        yield* content.chunks();
      } catch (error) {
        throw error instanceof FileError ? new NotSimulated(`${code(name)} cannot be read: ${error.reason}.`) : error;
      }
    },
  };
}
