/** `profile` with a flow to replay the captures through. */
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { refusalOf } from '../features/diagnostics';
import { replayRecordOf, replayReportOf, type ReplayReport } from '../features/replay/report';
import type { Profile } from '../payloads/profile/profile';
import { STDIN } from '../workspace/captures/byteLines';
import type { Captures } from '../workspace/captures/captureFiles';
import { FileError, isYamlFile } from '../workspace/files';
import { replay } from '../workspace/captures/replaying';
import { Scratch } from '../workspace/running/scratch';
import { inputOf, profileOf, progressLine, shownCapture, shownLocation } from './captures';
import { refusalError } from './diagnosticText';
import { eventSettingsOf } from './eventOptions';
import { settingsOf } from './options';
import type { ProfileCommandOptions } from './profile';
import { inert, paint, shownPath, UsageError } from './terminal';
import { startWorkerAhead } from '../workspace/worker/runner';

const MAX_PLACES = 5;
const MARKS = { good: paint.green('✓'), bad: paint.red('✗'), plain: ' ' };

/** `record` and `text` are the two forms of the replay. */
export async function profileAndReplay(
  paths: readonly string[],
  options: ProfileCommandOptions,
): Promise<{ profile: Profile; record: object; text: string }> {
  const { flow: named = '' } = options;
  const settings = settingsOf(options);
  const input = await (isYamlFile(named)
    ? inputOf([named, ...paths], {}, settings)
    : inputOf(paths, options, settings));
  if (!input.flow) throw new UsageError('A replay needs a flow. Give its file with --flow.');
  const { workspace, source, flow } = input.flow;
  const refusal = refusalOf(flow);
  if (refusal) throw refusalError(source, refusal);
  startWorkerAhead();

  const captures = { ...input.captures, copies: await copiesOfPipes(input.captures) };
  const profile = profileOf({ ...input, captures }, options);
  const { onProgress, wipe } = progressLine('Replayed');
  const result = await replay(workspace, source, flow, captures, { settings: eventSettingsOf(options), onProgress });
  wipe();
  if (result.kind !== 'replayed') throw new UsageError(result.kind === 'impossible' ? result.reason : 'Stopped.');
  return {
    profile,
    record: { file: shownPath(source.path), flow: flow.id, ...replayRecordOf(result.replay, shownCapture) },
    text: textOf(flow.id, replayReportOf(result.replay)),
  };
}

/** The copies last as long as the process. */
async function copiesOfPipes({ files }: Captures): Promise<Map<string, string>> {
  const copies = new Map<string, string>();
  for (const { path } of files) {
    try {
      if (path !== STDIN && statSync(path).isFile()) continue;
      const copy = new Scratch().path;
      await pipeline(path === STDIN ? process.stdin : createReadStream(path), createWriteStream(copy, { mode: 0o600 }));
      copies.set(path, copy);
    } catch (error) {
      throw FileError.from(path, error);
    }
  }
  return copies;
}

function textOf(id: string, { summary, lines, notes }: ReplayReport): string {
  const rows = lines.flatMap(({ text, tone, examples }) => [
    `${MARKS[tone]} ${inert(text)}`,
    ...examples.slice(0, MAX_PLACES).map((one) => {
      const parts = [shownLocation(one) + (one.after ? ` after ${shownLocation(one.after)}` : ''), inert(one.text)];
      return paint.dim(`    ${parts.filter(Boolean).join(': ')}`);
    }),
    ...(examples.length > MAX_PLACES ? [paint.dim('    …')] : []),
  ]);
  const head = `${paint.bold(`Replay through ${inert(id)}`)} of ${summary}`;
  return [head, ...rows, ...notes.map((note) => `  ${paint.yellow(note)}`)].join('\n');
}
