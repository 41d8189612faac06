/** Says where and why an evaluation failed. */
import { describeOverflow } from '../../data/size';
import { summarize } from '../../data/print';
import { kindOf, type Value } from '../../data/value';
import { span, textOf, type Span } from '../../text/span';
import { code } from '../../text/words';
import { argumentsOf, type Node, type Tree } from '../ast';
import type { EngineRanges } from './engineTree';
import type { EngineValues } from './engineValues';
import { TooDeep, type Tracer } from './tracer';

export interface Failure {
  /** In the engine's words. */
  readonly message: string;
  readonly range: Span;
  /** The value that caused it, as a sentence. */
  readonly evidence: string | undefined;
  /** Whether `$error` or `$assert` raised it. */
  readonly isDeliberate: boolean;
}

/** What the engine throws. */
export interface Thrown {
  readonly code?: string;
  readonly message?: string;
  readonly position?: number;
  readonly index?: number;
  readonly value?: unknown;
}

export function explain(
  thrown: Thrown,
  { tree, tracer, ranges, values }: { tree: Tree; tracer: Tracer; ranges: EngineRanges; values: EngineValues },
): Failure {
  const top = tracer.stack.findLast((node) => ranges.rangeOf(node));
  const innermost = ranges.nodeAt(top?.position);
  const whole = (top && ranges.rangeOf(top)) ?? span(tree.root.start, tree.root.end);
  const plainly = (message: string, evidence?: string): Failure => ({
    message,
    range: whole,
    evidence,
    isDeliberate: false,
  });
  if (thrown instanceof TooDeep) return plainly(thrown.message, 'Does this recursion have a way out?');
  if (thrown instanceof RangeError) return plainly(describeOverflow(thrown));
  if (thrown.code === 'D1012') return plainly(`JSONata evaluation exceeded timeout=${String(thrown.value)}ms.`);
  const message = thrown.message ?? 'The evaluation failed';
  const isDeliberate = thrown.code === 'D3137' || thrown.code === 'D3141';
  const culprits = isDeliberate ? [] : culpritsOf(thrown, innermost ?? ranges.nodeAt(thrown.position));
  const facts = culprits.flatMap((culprit) => {
    const known = tracer.latestValueAt(culprit);
    return known ? [`${code(textOf(tree.source, culprit))} is ${describe(known.value)}`] : [];
  });
  const [only] = culprits.length === 1 ? culprits : [];
  const thrownValue = thrown.value === undefined || isDeliberate ? undefined : values.fromEngine(thrown.value);
  if (facts.length === 0 && thrownValue !== undefined) facts.push(`The value is ${describe(thrownValue)}`);
  const evidence = facts.length > 0 ? `${facts.join(', and ')}.` : undefined;
  return { message, range: only ? span(only.start, only.end) : whole, evidence, isDeliberate };
}

/** The operands or arguments that the error is about. */
function culpritsOf({ code: errorCode = '', index }: Thrown, node: Node | undefined): readonly Node[] {
  const failed = node?.kind === 'binary' && node.operator === '~>' ? node.right : node;
  if (failed?.kind === 'binary') {
    if (errorCode === 'T2001' || errorCode === 'T2003') return [failed.left];
    return errorCode === 'T2002' || errorCode === 'T2004' ? [failed.right] : [failed.left, failed.right];
  }
  if (failed?.kind === 'negation') return [failed.operand];
  if (failed?.kind !== 'call') return [];
  if (/^T100[5-8]$/.test(errorCode)) return [failed.callee];
  const args = argumentsOf(failed);
  if (index === undefined) return args.slice(0, 1);
  return errorCode === 'T0411' ? [] : args.slice(index - 1, index);
}

function describe(value: Value | undefined): string {
  if (value === undefined) return 'nothing';
  return value === null ? 'null' : `${kindOf(value).replace(/^an?/, 'the')} ${summarize(value, 60)}`;
}
