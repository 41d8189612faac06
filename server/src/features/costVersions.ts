/** The expressions that "Measure cost" compares: a transform as it is written, and as its fixes leave it. */
import { FlowFile, type Transform } from '../flow/flow';
import type { Observation } from '../flow/run/report';
import type { Fix } from '../rules/rule';
import { applyEdits, replace, textOf, touches } from '../text/span';
import { diagnose, type Checking } from './diagnostics';

const COST_RULES = new Set(['quadratic-map', 'quadratic-scan']);
/** The most fixes that are measured one by one, and that are applied one after another. */
const MAX_FIXES = 8;

export interface Version {
  /** Of the fix. */
  readonly title: string | undefined;
  readonly file: FlowFile;
  readonly transform: Transform;
}

export function versionsOf(file: FlowFile, transform: Transform, checking: Checking): Version[] {
  const index = file.flows.flatMap(({ transforms }) => transforms).indexOf(transform);
  const after = (version: Version, { title, edits }: Fix): Version => {
    const changed = new FlowFile(applyEdits(version.file.text, edits), file.flows[0]?.versionSetting);
    const same = changed.flows.flatMap(({ transforms }) => transforms)[index];
    return same ? { title, file: changed, transform: same } : version;
  };
  const findingsIn = (version: Version): { fixes: readonly Fix[]; isHint: boolean }[] =>
    diagnose(version.file, checking).flatMap(({ rule, span, severity, fixes = [] }) =>
      COST_RULES.has(rule) && fixes.length > 0 && touches(version.transform.scalar.outer, span)
        ? [{ fixes, isHint: severity === 'hint' }]
        : [],
    );

  const written: Version = { title: undefined, file, transform };
  const findings = findingsIn(written);
  const singles = findings.flatMap(({ fixes }) => fixes).slice(0, MAX_FIXES);
  // One slow part hides what the fix of another gains.
  let [all, rest] = [written, findings];
  const applied: Fix[] = [];
  while (applied.length < MAX_FIXES) {
    const { fixes = [] } = rest.find(({ isHint }) => !isHint) ?? {};
    const fix = fixes.find(({ safe }) => safe) ?? fixes[0];
    if (!fix) break;
    applied.push(fix);
    all = after(all, fix);
    rest = findingsIn(all);
  }
  const together = { ...all, title: applied.map(({ title }) => title).join(', then: ') };
  return [written, ...singles.map((fix) => after(written, fix)), ...(applied.length > 1 ? [together] : [])];
}

/** A version's JSONata, with what Pebble printed for the same tags in a run of the written one. Nothing if that is unknown. */
export function renderedText(
  { scalar, template }: Transform,
  written: Transform,
  observations: readonly Observation[],
): string | undefined {
  const printed = new Map(
    written.template.tags.map((tag) => {
      const { start } = written.scalar.toFile(tag);
      const [text] = observations.find(({ isPrinted, span }) => isPrinted && span.start === start)?.samples ?? [];
      // A long text is cut short.
      return [textOf(written.scalar.value, tag), text?.endsWith('…') ? undefined : text];
    }),
  );
  const edits = template.tags.flatMap((tag) => {
    const text = tag.kind === 'comment' || tag.kind === 'marker' ? '' : printed.get(textOf(scalar.value, tag));
    return typeof text === 'string' && tag.kind !== 'control' ? [replace(tag, text)] : [];
  });
  return edits.length === template.tags.length ? applyEdits(scalar.value, edits) : undefined;
}
