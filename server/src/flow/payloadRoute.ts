import { mapOf, merged, type Value, type ValueMap } from '../data/value';
import type { Fixture } from '../payloads/fixture';
import { EMPTY_SCENARIO, type Scenario } from '../payloads/scenario';
import { pathOf, soleExpression, type Expression, type Template } from '../pebble/ast';
import { inputIdOf } from './declarations';
import { isTransform, type Flow } from './flow';
import { PAYLOAD_URI } from './run/storage';
import { triggerOf } from './run/trigger';
import type { Task } from './task';
import { CORE, TRANSFORM_ITEMS, WEBHOOK } from './typeNames';
import { child, itemsOf, wordOf, type YamlNode } from './yaml';

interface Route {
  readonly path: readonly string[];
  /** What the flow expects there: the payload parsed, as text, as a file, or as a file of many records. */
  readonly form: 'value' | 'text' | 'file' | 'records';
}

/** The tasks that run here and only hand data on, with the property that takes it in. */
const RELAYS = new Map([
  [`${CORE}storage.Write`, 'content'],
  [`${CORE}debug.Return`, 'format'],
  [`${CORE}output.OutputValues`, 'values'],
]);

const BODY: Route = { path: ['trigger', 'body'], form: 'value' };

const routes = new WeakMap<Flow, Route | undefined>();

/**
 * Where a plain payload goes: `trigger.x`, `inputs.x` or `outputs.task.x`, whichever the first transform that reads
 * any of them reads. `undefined` if the flow's data is written in it.
 */
export function payloadRouteOf(flow: Flow): readonly string[] | undefined {
  return routeOf(flow)?.path;
}

/** Whether a run without a fixture would lack its data. An input's default is data too. */
export function needsPayload(flow: Flow): boolean {
  const [root, id = ''] = payloadRouteOf(flow) ?? [];
  return root !== undefined && !(root === 'inputs' && child(declarationOf(flow, id), 'defaults'));
}

/** The variable that is given the address of the payload as a file, if the flow takes one. */
export function fileRouteOf(flow: Flow): readonly string[] | undefined {
  const route = routeOf(flow);
  return route && isFile(route) ? route.path : undefined;
}

/** Whether a file of records is one fixture to this flow, rather than one for each record. */
export function takesWholeFiles(flow: Flow): boolean {
  return routeOf(flow)?.form === 'records';
}

/** The scenario of a fixture, with its payload in place. */
export function scenarioOf(flow: Flow, { scenario, payload }: Fixture): Scenario {
  const route = payload && routeOf(flow);
  if (!payload || !route) return scenario;
  const [root, name = '', output = '', ...deeper] = route.path;
  const { value, text } = payload;
  const file = isFile(route) ? PAYLOAD_URI : undefined;
  if (root === 'inputs') return { ...scenario, inputs: new Map([...scenario.inputs, [name, file ?? value]]) };
  if (root === 'trigger') {
    // A webhook parses only objects and arrays.
    const isParsed = route.form === 'value' && (Array.isArray(value) || value instanceof Map);
    return { ...scenario, trigger: new Map([...scenario.trigger, [name, file ?? (isParsed ? value : text.trim())]]) };
  }
  const mock = scenario.tasks.get(name);
  const given = file ?? (output === 'body' || route.form === 'text' ? text : value);
  const nested = deeper.reduceRight<Value>((inner, key) => new Map([[key, inner]]), given);
  const known: ValueMap = mock?.outputs ?? new Map<string, Value>();
  const outputs = deeper.length > 0 ? merged(known, mapOf({ [output]: nested })) : new Map([...known, [output, given]]);
  return { ...scenario, tasks: new Map([...scenario.tasks, [name, { ...mock, state: mock?.state, outputs }]]) };
}

/** The variable that a transform's `from` hands over whole: as JSON text, parsed, or as a file. */
export function sourcePathOf(flow: Flow, task: Task): string[] | undefined {
  return pathIn(flow.templateOf(task.property('from')));
}

/** A path that starts at an input, told from `trigger.body` if the webhook hands a part of that to the input. */
export function throughWebhook(flow: Flow, path: readonly string[]): readonly string[] {
  const [root, id = '', ...rest] = path;
  const source = root === 'inputs' ? pathIn(fillingOf(flow, id)) : undefined;
  return isInBody(source) ? [...source, ...rest] : path;
}

/** What the webhook that starts a run gives an input. */
function fillingOf(flow: Flow, input: string): Template | undefined {
  const webhook = triggerOf(flow, EMPTY_SCENARIO);
  return webhook?.type === WEBHOOK ? flow.templateOf(child(webhook.property('inputs'), input)) : undefined;
}

function isInBody(path: readonly string[] | undefined): path is readonly string[] {
  return path?.[0] === 'trigger' && path[1] === 'body';
}

function pathIn(template: Template | undefined): string[] | undefined {
  const unwrap = (expression: Expression | undefined): Expression | undefined => {
    if (expression?.kind === 'filter' && /^(?:toJson|json)$/.test(expression.name.text))
      return unwrap(expression.input);
    const inner = argumentOf(expression, /^(?:fromJson|json|read)$/);
    return inner ? unwrap(inner) : expression;
  };
  const expression = unwrap(template && soleExpression(template));
  return expression && pathOf(expression);
}

function routeOf(flow: Flow): Route | undefined {
  if (!routes.has(flow)) {
    const seen = new Set<Task>();
    const found = flow.tasks.filter(isTransform).flatMap((task) => routesInto(flow, task, 'from', seen));
    routes.set(flow, found[0] ?? (hasWebhook(flow) ? BODY : undefined));
  }
  return routes.get(flow);
}

/** The places outside the flow that a property takes data from, the likeliest first. */
function routesInto(flow: Flow, task: Task, property: string, seen: Set<Task>): Route[] {
  if (seen.has(task)) return [];
  seen.add(task);
  const sites = flow.templates.filter((site) => site.owner === task && site.property === property);
  const found = sites
    .flatMap(({ template }) => readsOf(template, task))
    .flatMap((read) => {
      const { path } = read;
      const [root, name = ''] = path;
      const loop =
        /^(?:taskrun|item)\.value$/.test(path.join('.')) &&
        task.lineage.findLast((one) => one !== task && one.property('values'));
      if (loop) return routesInto(flow, loop, 'values', seen);
      if (root === 'inputs' && path.length === 2) return [intoInput(flow, read)];
      if (root === 'trigger' && path.length === 2 && name !== 'headers')
        return [name === 'body' && hasWebhook(flow) ? { path, form: 'value' as const } : read];
      const source = root === 'outputs' && (path.length === 3 || (path.length > 3 && isFile(read))) && flow.task(name);
      if (!source || isTransform(source) || source.type.startsWith(`${CORE}flow.`)) return [];
      const relayed = RELAYS.get(source.type);
      return relayed === undefined ? [read] : routesInto(flow, source, relayed, seen);
    });
  // Beside other data, an input is more probably a setting.
  const rank = (route: Route): number => Number(route.path[0] === 'inputs' && !isFile(route));
  return found.sort((a, b) => rank(a) - rank(b));
}

/** Every path in a template, with the form that its use calls for. Files come first. */
function readsOf(template: Template, task: Task): Route[] {
  const forms = new Map<Expression | undefined, Route['form']>();
  for (const expression of template.expressions) {
    forms.set(argumentOf(expression, /^(?:fromJson|json)$/), 'text');
    forms.set(argumentOf(expression, /^read$/), 'file');
    forms.set(argumentOf(argumentOf(expression, /^fromIon$/), /^read$/), 'records');
  }
  if (task.type === TRANSFORM_ITEMS) {
    const whole = soleExpression(template);
    const isChoice = whole?.kind === 'binary' && whole.operator.startsWith('??');
    forms.set(isChoice ? whole.left : whole, 'records');
  }
  const reads = template.expressions.flatMap((expression) => {
    const path = pathOf(expression);
    return path ? [{ path, form: forms.get(expression) ?? 'value' }] : [];
  });
  return [...reads.filter(isFile), ...reads.filter((read) => !isFile(read))];
}

/** An input that a webhook fills gets the payload by way of it. One that is declared as data is given the data. */
function intoInput(flow: Flow, route: Route): Route {
  if (fillingOf(flow, route.path[1] ?? '')?.expressions.some((one) => isInBody(pathOf(one)))) return BODY;
  const type = wordOf(child(declarationOf(flow, route.path[1]), 'type')) ?? '';
  if (/^(?:JSON|YAML|ARRAY)$/.test(type)) return { ...route, form: 'value' };
  return type === 'FILE' && !isFile(route) ? { ...route, form: 'file' } : route;
}

function declarationOf(flow: Flow, input: string | undefined): YamlNode | undefined {
  return itemsOf(child(flow.node, 'inputs')).find((one) => inputIdOf(one) === input);
}

function argumentOf(expression: Expression | undefined, name: RegExp): Expression | undefined {
  return expression?.kind === 'call' && name.test(expression.name.text) ? expression.args[0]?.value : undefined;
}

function isFile({ form }: Route): boolean {
  return form === 'file' || form === 'records';
}

function hasWebhook({ triggers }: Flow): boolean {
  return triggers.some(({ type }) => type === WEBHOOK);
}
