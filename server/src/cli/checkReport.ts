/** What the formats of `check` for CI share. */
import type { Diagnostic } from '../features/diagnostics';
import type { FilePlace } from '../payloads/locate';
import type { Span } from '../text/span';
import type { FileSource } from './sources';

export interface CheckedFile {
  readonly source: FileSource;
  readonly diagnostics: readonly Diagnostic[];
}

export function placeIn({ path, file: { lines } }: FileSource, { start, end }: Span): FilePlace {
  return { path, start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function relatedPlaces(
  source: FileSource,
  { related = [] }: Diagnostic,
): { message: string; place: FilePlace }[] {
  return related.map((one) => ({
    message: one.message,
    place: 'place' in one ? one.place : placeIn(source, one.span),
  }));
}
