/** The piece of a flow that makes one value: what it reads, and whether it allows for a field's absence. */
import type { Span } from '../../text/span';

export interface FormulaRead {
  readonly key: string;
  /** In the file. */
  readonly span: Span;
  /** Whether a test or a fallback allows for its absence. */
  readonly isGuarded: boolean;
}

export interface Formula {
  /** In the file. */
  readonly span: Span;
  /** Its own first, then those of the variables that it uses and of what stands around it. */
  readonly reads: readonly FormulaRead[];
  /** `copy`: a path and no more. `sum` and `arithmetic`: it calculates. */
  readonly kind: 'copy' | 'sum' | 'arithmetic' | 'other';
}
