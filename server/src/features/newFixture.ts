import { applyEdits, modify, parse } from 'jsonc-parser';
import { printJson } from '../data/print';
import type { Flow } from '../flow/flow';
import { payloadRouteOf, sourcePathOf } from '../flow/payloadRoute';
import { child, itemsOf, wordOf } from '../flow/yaml';
import { noteReads, Slot } from '../jsonata/skeleton';
import { pathOf } from '../pebble/ast';
import type { Need } from '../pebble/errors';
import { lineBreakOf } from '../text/lines';

const INPUT_SAMPLES: Record<string, unknown> = {
  INT: 1,
  FLOAT: 1.5,
  BOOL: true,
  BOOLEAN: true,
  JSON: {},
  YAML: {},
  ARRAY: [],
  MULTISELECT: [],
};

/** A payload with a made-up value at every path that the flow reads. */
export function skeletonOf(flow: Flow): string {
  const route = payloadRouteOf(flow) ?? [];
  const payload = new Slot();
  const slotAt = (path: readonly string[] | undefined): Slot | undefined =>
    path && route.length > 0 && route.every((key, index) => path[index] === key)
      ? path.slice(route.length).reduce((slot, key) => slot.field(key), payload)
      : undefined;
  for (const { task, tree, scopes } of flow.transforms) {
    const input = slotAt(sourcePathOf(flow, task));
    if (input) noteReads(tree, scopes, input);
  }
  for (const { template } of flow.templates) for (const expression of template.expressions) slotAt(pathOf(expression));
  return `${printJson(payload.toValue(), { pretty: true })}\n`;
}

/** The text of a scenario, with a made-up value for what a run lacks. The rest stays as it is written. */
export function withMock(scenario: string, need: Need, flow: Flow): string {
  const text = scenario.trim() === '' ? '{}\n' : scenario;
  const set = (path: (string | number)[], value: unknown): string =>
    applyEdits(
      text,
      modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2, eol: lineBreakOf(text) } }),
    );
  if (need.kind === 'kv') return set(['kv', need.id], '');
  if (need.kind === 'trigger') return set(['trigger', 'variables', need.id], need.id === 'body' ? {} : '');
  if (need.kind !== 'task') {
    const declaration = itemsOf(child(flow.node, 'inputs')).find((input) => wordOf(child(input, 'id')) === need.id);
    return set(['inputs', need.id], INPUT_SAMPLES[wordOf(child(declaration, 'type')) ?? ''] ?? '');
  }

  const outputs = new Slot();
  for (const { template } of flow.templates) {
    for (const [root, id, ...keys] of template.expressions.map((expression) => pathOf(expression) ?? [])) {
      if (root === 'outputs' && id === need.id) keys.reduce((slot, key) => slot.field(key), outputs);
    }
  }
  const sample = JSON.parse(printJson(outputs.toValue())) as Record<string, unknown>;
  // A response's body is text, which the flow most probably parses.
  if ('body' in sample) sample.body = '{}';
  if ('code' in sample) sample.code = 200;
  const { tasks = [] } = parse(text) as { tasks?: { id?: string }[] };
  const index = tasks.findIndex(({ id }) => id === need.id);
  if (index < 0) return set(['tasks', -1], { id: need.id, outputs: sample });
  return need.output === undefined
    ? set(['tasks', index, 'outputs', 'body'], '{}')
    : set(['tasks', index, 'outputs', need.output], sample[need.output] ?? '');
}
