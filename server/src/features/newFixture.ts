import { applyEdits, modify, parse } from 'jsonc-parser';
import { printJson } from '../data/print';
import { isNumeric } from '../data/value';
import { inputIdOf } from '../flow/declarations';
import type { Flow } from '../flow/flow';
import { payloadRouteOf, sourcePathOf, throughWebhook } from '../flow/payloadRoute';
import { CORE, isCoreFlow, KEYING_LOOPS } from '../flow/typeNames';
import { child, itemsOf, wordOf } from '../flow/yaml';
import { noteReads, Slot } from '../jsonata/skeleton';
import { accessOf, pathOf, soleExpression, statementsIn, type Expression } from '../pebble/ast';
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
  const slotAt = (written: readonly string[] | undefined): Slot | undefined => {
    const path = written && throughWebhook(flow, written);
    return path && route.length > 0 && route.every((key, index) => path[index] === key)
      ? path.slice(route.length).reduce((slot, key) => slot.field(key), payload)
      : undefined;
  };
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
    const declaration = itemsOf(child(flow.node, 'inputs')).find((input) => inputIdOf(input) === need.id);
    return set(['inputs', need.id], INPUT_SAMPLES[wordOf(child(declaration, 'type')) ?? ''] ?? '');
  }

  const outputs = outputsReadOf(need.id, flow);
  if (need.output !== undefined) outputs.field(need.output);
  const sample = JSON.parse(printJson(outputs.toValue())) as Record<string, unknown>;
  // A response's body is text, which the flow most probably parses.
  if ('body' in sample || need.output === 'body') sample.body = '{}';
  // A download stores its body, and the address follows from that.
  if (flow.task(need.id)?.type === `${CORE}http.Download`) delete sample.uri;
  if ('code' in sample) sample.code = 200;
  const { tasks = [] } = parse(text) as { tasks?: { id?: string; value?: unknown }[] };
  // The last mock that is for all items is the one that goes on being used.
  const index = tasks.findLastIndex(({ id, value }) => id === need.id && value === undefined);
  if (index < 0) return set(['tasks', -1], { id: need.id, outputs: sample });
  return need.output === undefined
    ? set(['tasks', index, 'outputs', 'body'], '{}')
    : set(['tasks', index, 'outputs', need.output], sample[need.output] ?? '');
}

/** What the flow reads of a task's outputs, with a list where it takes an item or loops, and a number where it compares. */
function outputsReadOf(id: string, flow: Flow): Slot {
  const outputs = new Slot();
  // In a loop of 1.3, the first subscripts choose the item.
  const loops = flow.task(id)?.keyingLoops.length ?? 0;
  const slotOf = (expression: Expression | undefined): { slot: Slot; skips: number } | undefined => {
    if (!expression) return undefined;
    if (pathOf(expression)?.join('.') === `outputs.${id}`) return { slot: outputs, skips: loops };
    const holder = 'object' in expression ? slotOf(expression.object) : undefined;
    if (!holder || holder.skips > 0) return holder && { ...holder, skips: holder.skips - 1 };
    const key = accessOf(expression)?.key.text;
    if (key !== undefined) return { slot: holder.slot.field(key), skips: 0 };
    if (expression.kind !== 'subscript' || !isNumber(expression.key)) return undefined;
    asList(holder.slot);
    return holder;
  };
  const asList = (slot: Slot | undefined): void => {
    if (slot?.parent) slot.isList = true;
  };
  for (const { template, owner, property } of flow.templates) {
    for (const expression of template.expressions) {
      slotOf(expression);
      const compared = expression.kind === 'binary' && isNumber(expression.right) ? slotOf(expression.left) : undefined;
      if (compared?.slot.parent) compared.slot.sample = 1;
    }
    for (const statement of statementsIn(template.body))
      if (statement.kind === 'for') asList(slotOf(statement.items)?.slot);
    const isLoop = owner && /^values?$/.test(property) && isCoreFlow(owner.type, 'Loop', ...KEYING_LOOPS);
    if (isLoop) asList(slotOf(soleExpression(template))?.slot);
  }
  return outputs;
}

function isNumber(expression: Expression): boolean {
  return expression.kind === 'literal' && isNumeric(expression.value);
}
