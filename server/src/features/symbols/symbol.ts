import type { FilePlace } from '../../payloads/locate';
import type { ScalarText } from '../../text/scalar';
import { editScalar } from '../../text/scalarEdits';
import type { Edit, Span } from '../../text/span';

/** One place at which a name is written. */
export interface Occurrence {
  readonly scalar: ScalarText;
  /** In the scalar's value. */
  readonly span: Span;
  readonly isDefinition: boolean;
  /** The edit to the value that puts another name there. */
  readonly renamed: (name: string) => Edit;
}

/** Something that has a name, with all the places at which the flow names it. */
export interface FlowSymbol {
  readonly name: string;
  readonly occurrences: readonly Occurrence[];
  /** Where a fixture has it. */
  readonly places?: () => readonly FilePlace[];
  /** Why it cannot take a new name, if it cannot. Absent for what the flow does not get to name. */
  readonly objection?: (name: string) => string | undefined;
  /** Whether it is a task, which scenarios name too. */
  readonly isTask?: boolean;
}

export function spanInFile({ scalar, span }: Occurrence): Span {
  return scalar.toFile(span);
}

export function renameEdits({ occurrences }: FlowSymbol, name: string): Edit[] {
  const byScalar = new Map<ScalarText, Edit[]>();
  for (const { scalar, renamed } of occurrences) byScalar.set(scalar, [...(byScalar.get(scalar) ?? []), renamed(name)]);
  return [...byScalar].flatMap(([scalar, edits]) => editScalar(scalar, edits));
}
