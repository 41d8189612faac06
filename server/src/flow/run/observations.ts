import { printJson, summarize } from '../../data/print';
import type { Value } from '../../data/value';
import type { Node, Tree } from '../../jsonata/ast';
import type { Trace } from '../../jsonata/run/tracer';
import { textOf, type Span } from '../../text/span';
import type { InlineValue, Observation } from './report';

const MAX_SAMPLE_LENGTH = 1500;

type ToFile = (range: Span) => Span | undefined;

export function observationsOf(traces: readonly Trace[], toFile: ToFile): Observation[] {
  return traces.flatMap(({ range, count, samples }) => {
    const span = toFile(range);
    const print = (value: Value | undefined): string | null =>
      value === undefined ? null : printJson(value, { pretty: count === 1, limit: MAX_SAMPLE_LENGTH / samples.length });
    return span ? [{ span, count, samples: samples.map(print) }] : [];
  });
}

/** The values of bindings and output keys, except where the text already shows them. */
export function inlineValuesOf(tree: Tree, traces: readonly Trace[], toFile: ToFile): InlineValue[] {
  const byRange = new Map(traces.map((trace) => [`${trace.range.start}:${trace.range.end}`, trace] as const).reverse());
  const show = (label: Node, name: string, value: Node): InlineValue[] => {
    const trace = byRange.get(`${value.start}:${value.end}`);
    const offset = toFile(label)?.start;
    // The keys of a constructor show their own values.
    if (!trace || offset === undefined || (value.kind === 'object' && label.kind !== 'variable')) return [];
    const width = trace.count === 1 ? 60 : 24;
    const samples = trace.samples.map((sample) => (sample === undefined ? 'nothing' : summarize(sample, width)));
    const rest = trace.count - samples.length;
    return [{ offset, name, text: samples.join(' · ') + (rest > 0 ? ` · …${rest} more` : '') }];
  };
  return tree.nodes.flatMap((node) => {
    if (node.kind === 'bind') return show(node.variable, textOf(tree.source, node.variable), node.value);
    if (!('pairs' in node)) return [];
    return node.pairs.flatMap(({ key, value }) =>
      show(key, key.kind === 'string' ? key.value : textOf(tree.source, key), value),
    );
  });
}
