import { abbreviate } from '../text/words';
import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver/node';
import type { Batch } from '../workspace/openFlow';

/** Shows each batch that goes on in the background as the editor's own progress, with a way to cancel it. */
export class BatchProgress {
  /** By the `cancel` of a batch, which is the same in all its previews. */
  private readonly reporters = new WeakMap<Batch['cancel'], Promise<WorkDoneProgressServerReporter | undefined>>();

  constructor(private readonly connection: Connection) {}

  show(batch: Batch | undefined): void {
    if (!batch) return;
    const { step, progress } = batch.preview;
    const reporter = this.reporters.get(batch.cancel) ?? this.begin(batch);
    this.reporters.set(batch.cancel, reporter);
    // In a notification, `[text](command:…)` would be a link.
    const id = abbreviate(step.id.replace(/[^\w-]/g, ' '), 40);
    void reporter.then((one) => one?.report(Math.floor(progress * 100), `${id}: ${step.summary}`));
  }

  private async begin({ cancel, ended }: Batch): Promise<WorkDoneProgressServerReporter | undefined> {
    // A client may turn it down.
    const reporter = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin('TransformItems', 0, undefined, true);
    reporter?.token.onCancellationRequested(cancel);
    void ended.then(() => reporter?.done());
    return reporter;
  }
}
