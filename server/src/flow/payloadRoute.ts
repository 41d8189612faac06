import type { Fixture } from '../payloads/fixture';
import type { Scenario } from '../payloads/scenario';
import { pathOf, soleExpression, type Expression } from '../pebble/ast';
import { isTransform, type Flow } from './flow';
import type { Task } from './task';
import { CORE, WEBHOOK } from './typeNames';

const WEBHOOK_BODY = ['trigger', 'body'];

/**
 * Where a plain payload goes: `trigger.x`, `inputs.x` or `outputs.task.x`, whichever the first transform that reads
 * any of them reads. `undefined` if the flow's data is written in it.
 */
export function payloadRouteOf(flow: Flow): readonly string[] | undefined {
  for (const task of flow.tasks.filter(isTransform)) {
    for (const expression of flow.templateOf(task.property('from'))?.expressions ?? []) {
      const path = pathOf(expression) ?? [];
      const [root, name = ''] = path;
      if (path.length === 2 && (root === 'inputs' || (root === 'trigger' && name !== 'headers'))) return path;
      const source = root === 'outputs' && path.length === 3 ? flow.task(name) : undefined;
      if (source && !isTransform(source) && !/^(?:flow|debug|output)\./.test(source.type.replace(CORE, '')))
        return path;
    }
  }
  return flow.triggers.some(({ type }) => type === WEBHOOK) ? WEBHOOK_BODY : undefined;
}

/** The scenario of a fixture, with its payload in place. */
export function scenarioOf(flow: Flow, { scenario, payload }: Fixture): Scenario {
  const route = payload && payloadRouteOf(flow);
  if (!payload || !route) return scenario;
  const [root, name = '', output = ''] = route;
  const { value, text } = payload;
  if (root === 'inputs') return { ...scenario, inputs: new Map([...scenario.inputs, [name, value]]) };
  if (root === 'trigger') {
    // A webhook parses only objects and arrays.
    const body = typeof value === 'object' && (Array.isArray(value) || value instanceof Map) ? value : text.trim();
    return { ...scenario, trigger: new Map([...scenario.trigger, [name, body]]) };
  }
  const mock = scenario.tasks.get(name);
  const outputs = new Map([...(mock?.outputs ?? []), [output, output === 'body' ? text : value]]);
  return { ...scenario, tasks: new Map([...scenario.tasks, [name, { state: mock?.state, outputs }]]) };
}

/** The variable that a transform's `from` hands over whole, as JSON text or parsed. */
export function sourcePathOf(flow: Flow, task: Task): string[] | undefined {
  const template = flow.templateOf(task.property('from'));
  const unwrap = (expression: Expression | undefined): Expression | undefined => {
    if (expression?.kind === 'filter' && /^(?:toJson|json)$/.test(expression.name.text))
      return unwrap(expression.input);
    const isParsed = expression?.kind === 'call' && /^(?:fromJson|json)$/.test(expression.name.text);
    return isParsed ? unwrap(expression.args[0]?.value) : expression;
  };
  const expression = unwrap(template && soleExpression(template));
  return expression && pathOf(expression);
}
