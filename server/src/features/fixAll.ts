import { FlowFile } from '../flow/flow';
import { applyEdits, touches, type Edit } from '../text/span';
import { diagnose, type Checking } from './diagnostics';

/** One fix can uncover another, as when an expression becomes readable. More rounds than this mean that fixes undo each other. */
const MAX_ROUNDS = 10;

export interface Fixed {
  readonly file: FlowFile;
  readonly count: number;
}

/** Applies safe fixes until none is left. With `unsafe`, a diagnostic that has no safe fix gets its first one. */
export function fixAll(original: FlowFile, checking: Checking, { unsafe = false } = {}): Fixed {
  let [file, count] = [original, 0];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const edits: Edit[] = [];
    for (const { fixes = [] } of diagnose(file, checking)) {
      const fix = fixes.find(({ safe }) => safe) ?? (unsafe ? fixes[0] : undefined);
      // A fix that meets an earlier one waits for the next round.
      if (!fix || fix.edits.some((edit) => edits.some((taken) => touches(edit, taken)))) continue;
      edits.push(...fix.edits);
      count++;
    }
    if (edits.length === 0) break;
    file = new FlowFile(applyEdits(file.text, edits), file.flows[0]?.versionSetting);
  }
  return { file, count };
}
