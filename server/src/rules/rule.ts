import type { Flow } from '../flow/flow';
import type { FlowTypes } from '../flow/types/flowTypes';
import type { FilePlace } from '../payloads/locate';
import type { ScalarText } from '../text/scalar';
import { editScalar } from '../text/scalarEdits';
import { replace, type Edit, type Span, type SyntaxProblem } from '../text/span';
import { code } from '../text/words';

/**
 * `error`: Kestra refuses it, or it fails whenever it is reached. `warning`: it fails, is slow or gives a wrong result
 * for payloads that are bound to come.
 */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Fix {
  readonly title: string;
  /** A safe fix changes no result, so it may be applied in bulk. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
}

/** Another place in the flow, or one in a fixture. */
export type Related = { readonly message: string } & ({ readonly span: Span } | { readonly place: FilePlace });

/** All offsets are the file's. */
export interface Finding {
  readonly span: Span;
  readonly message: string;
  /** If not the rule's. */
  readonly severity?: Severity;
  /** The best first. */
  readonly fixes?: readonly Fix[];
  /** The text that it is about, if that is more than `span`. Its fixes are offered anywhere in it. */
  readonly reach?: Span;
  readonly related?: readonly Related[];
  /** Whether Kestra would refuse to save the flow for it. */
  readonly isRefused?: boolean;
}

export interface RuleContext {
  readonly flow: Flow;
  readonly types: FlowTypes;
}

export interface Rule {
  readonly name: string;
  readonly severity: Severity;
  /** Markdown for the rule's page: what is reported, and why it matters. */
  readonly explanation: string;
  /** Tasks that the rule reports, for its page. Tests check that it does, and apply the first fix. */
  readonly example: string;
  /** The fixtures that the example needs. */
  readonly payloads?: readonly unknown[];
  /** Payloads, of whose like the example needs a stored profile. */
  readonly profiled?: readonly unknown[];
  /** The `_schema.json` that the example needs. */
  readonly schema?: unknown;
  /** Rules whose findings in the same place only follow from this one's. */
  readonly explains?: readonly string[];
  /** What it reports never makes a run fail, so a failure in the same place is still told. */
  readonly neverFails?: boolean;
  /** Some of its findings are `isRefused`. Only such rules are asked before a run. */
  readonly mayRefuse?: boolean;
  check(context: RuleContext): Iterable<Finding>;
}

/** A fix from edits to the value of a scalar. */
export function fixIn(scalar: ScalarText, title: string, edits: readonly Edit[], safe = false): Fix {
  return { title, safe, edits: editScalar(scalar, edits) };
}

export function problemIn(scalar: ScalarText, { span, message, repair }: SyntaxProblem): Finding {
  return { span: scalar.toFile(span), message, fixes: repair && [fixIn(scalar, repair.title, repair.edits)] };
}

/** A finding about a name, with what was probably meant. */
export function misnamed(scalar: ScalarText, name: Span, message: string, meant: string | undefined): Finding {
  if (meant === undefined) return { span: scalar.toFile(name), message };
  const fix = fixIn(scalar, `Change to ${code(meant)}`, [replace(name, meant)]);
  return { span: scalar.toFile(name), message: `${message} Did you mean ${code(meant)}?`, fixes: [fix] };
}
