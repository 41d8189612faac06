/** The variables with which a flow starts. */
import { EVENT_HEADER, headerTextOf } from '../../payloads/eventType';
import type { Samples } from '../../payloads/samples';
import { changed, fieldOf, itemOf, union, withFields, within, without, withoutNullMembers } from '../../shape/combine';
import { booleanIn, listIn, literalIn, numberIn, objectIn, shapeOfValue, stringIn, unknownIn } from '../../shape/make';
import { lazyFields, NEVER, shape, type Shape } from '../../shape/shape';
import { NOWHERE, seen, UNSEEN, type Worlds } from '../../shape/worlds';
import { inputIdOf, isOptional } from '../declarations';
import type { Flow } from '../flow';
import { fileRouteOf, payloadRouteOf, throughWebhook } from '../payloadRoute';
import { SET_VARIABLES, WEBHOOK } from '../typeNames';
import { child, itemsOf, valueOf, wordOf, type YamlNode } from '../yaml';

const remembered = new WeakMap<Samples, Map<string, Shape>>();

/**
 * What the fixtures give at a path, with their plain payloads if the flow takes them there. It is unknown where they
 * give nothing, and is the same object as long as the fixtures stay the same.
 */
export function givenAt(flow: Flow, samples: Samples, path: readonly string[], route = payloadRouteOf(flow)): Shape {
  const isRouted = route?.join('.') === path.join('.');
  const key = `${isRouted} ${path.join('.')}`;
  const known = remembered.get(samples) ?? new Map<string, Shape>();
  let value = known.get(key);
  if (!value) {
    const [root, id = '', output] = path;
    const payload = isRouted ? samples.payload : NEVER;
    const stated =
      root === 'outputs' && output === 'body'
        ? samples.given('bodies', id)
        : output === 'uri'
          ? NEVER
          : samples.given(...path);
    const both = union(payload, within(stated, ~seen(payload.worlds)));
    value = union(root === 'trigger' ? withoutNullMembers(both) : both, unknownIn(samples.live & ~both.worlds));
    remembered.set(samples, known.set(key, value));
  }
  return value;
}

/** What is at a path that nothing else is known of: the address of the payload as a file, if that is under it. */
export function fileUnder(flow: Flow, samples: Samples, path: readonly string[], live: Worlds): Shape {
  const route = fileRouteOf(flow);
  if (!route || path.some((key, index) => route[index] !== key)) return unknownIn(live);
  const encodes = union(samples.payload, unknownIn(samples.live & ~samples.payload.worlds));
  return route
    .slice(path.length)
    .reduceRight(
      (inner, key) => objectIn(live, new Map([[key, inner]]), unknownIn(live)),
      stringIn(live, { role: 'file', encodes }),
    );
}

export function variablesOf(flow: Flow, samples: Samples): Shape {
  const { live } = samples;
  const route = payloadRouteOf(flow);
  const given = (...path: string[]): Shape => givenAt(flow, samples, path, route);
  const givenToInput = (...path: string[]): Shape => {
    const [root, , ...inBody] = throughWebhook(flow, path);
    if (root !== 'trigger') return given(...path);
    // What a scenario gives an input goes before what the webhook does.
    const stated = samples.given(...path);
    const filled = inBody.reduce(
      (holder, key) => (holder.object ? without(fieldOf(holder.object, key), 'absent') : NEVER),
      given('trigger', 'body'),
    );
    const both = union(stated, within(filled, ~seen(stated.worlds)));
    return union(both, unknownIn(live & ~both.worlds));
  };
  const [id, unknown] = [stringIn(live, { role: 'plain' }), unknownIn(live)];
  const open = (fields: Record<string, Shape> = {}): Shape => objectIn(live, fields, unknown);
  // A loop hands each item on as text.
  const item = stringIn(live, { encodes: unknown });
  return open({
    trigger: triggerOf(flow, samples, given),
    inputs: objectIn(live, inputsOf(itemsOf(child(flow.node, 'inputs')), 0, samples, givenToInput)),
    vars: varsOf(flow, live),
    outputs: open(),
    flow: open({ id, namespace: id, revision: numberIn(live), tenantId: id }),
    execution: open({ id, state: id, startDate: unknown, originalId: id }),
    task: open({ id, type: id }),
    taskrun: open({ id, startDate: unknown, attemptsCount: numberIn(live), value: item }),
    item: open({ index: numberIn(live), value: item }),
    ...Object.fromEntries(
      ['tasks', 'labels', 'envs', 'globals', 'kestra', 'parent', 'parents'].map((name) => [name, unknown]),
    ),
  });
}

/** What a task sets can be anything, wherever it is read. */
function varsOf(flow: Flow, live: Worlds): Shape {
  const variables = child(flow.node, 'variables');
  const written = variables ? shapeOfValue(valueOf(variables), live) : objectIn(live, {});
  const names = flow.tasks
    .filter(({ type }) => type === SET_VARIABLES)
    .map((task) => task.property('variables'))
    .flatMap((node) => (node?.kind === 'map' ? node.entries.map(({ key }) => key) : [undefined]));
  if (names.length === 0) return written;
  if (!written.object || names.some((name) => name?.includes('{') ?? true)) return unknownIn(live);
  const set = new Map(names.map((name = '') => [name, unknownIn(live)]));
  return changed(written, { object: withFields(written.object, set) });
}

function triggerOf(flow: Flow, samples: Samples, given: (...path: string[]) => Shape): Shape {
  const { live } = samples;
  const { triggers } = flow;
  const stated = samples.given('trigger').object?.keys() ?? [];
  if (triggers.length === 0 || triggers.some(({ type }) => type !== WEBHOOK)) {
    const field = lazyFields((key) =>
      key === 'uri' || `trigger.${key}` === fileRouteOf(flow)?.join('.')
        ? fileUnder(flow, samples, ['trigger', key], live)
        : key === 'headers'
          ? undefined
          : given('trigger', key),
    );
    return shape({ object: { worlds: live, basis: 'fixed', keys: () => stated, field, rest: () => unknownIn(live) } });
  }
  const later = ['uri', 'parts', 'formFields', '_context'].map((name) => [name, unknownIn(live)] as const);
  return objectIn(live, {
    body: given('trigger', 'body'),
    headers: listsOf(samples, 'headers'),
    parameters: listsOf(samples, 'parameters'),
    ...Object.fromEntries(later),
  });
}

/** Headers or parameters. Each is a list of strings, and a fixture that does not give one says nothing about it. */
function listsOf(samples: Samples, name: string): Shape {
  const { live, subfolders } = samples;
  const stated = samples.given('trigger', name).object;
  const oneOf = (item: Shape): Shape => shape({ array: { none: NOWHERE, one: item.worlds, many: NOWHERE, item } });
  const field = lazyFields((key) => {
    const value = stated?.field(key) ? without(fieldOf(stated, key), 'absent') : NEVER;
    const texts = changed(NEVER, {
      string: union(value, value.array ? itemOf(value.array) : NEVER).string,
      origins: value.origins,
    });
    // The subfolder of a fixture stands in for the header that names the event.
    const labels = [...(name === 'headers' && EVENT_HEADER.test(key) ? subfolders : [])].map(([label, worlds]) =>
      literalIn(worlds & ~texts.worlds, headerTextOf(key, label)),
    );
    const { string } = union(...labels);
    const known = union(texts, shape({ string: string && { ...string, role: 'label' } }));
    return known.worlds ? oneOf(union(known, stringIn((live & ~known.worlds) | UNSEEN))) : undefined;
  });
  const rest = oneOf(stringIn(live));
  return shape({
    object: { worlds: live, basis: 'observed', keys: () => stated?.keys() ?? [], field, rest: () => rest },
  });
}

/** A dot in an id nests the input. */
function inputsOf(
  declarations: readonly YamlNode[],
  depth: number,
  samples: Samples,
  given: (...path: string[]) => Shape,
): Map<string, Shape> {
  const { live } = samples;
  const names = new Set(declarations.map((declaration) => inputIdOf(declaration).split('.')[depth] ?? ''));
  names.delete('');
  return new Map(
    [...names].map((name) => {
      const group = declarations.filter((declaration) => inputIdOf(declaration).split('.')[depth] === name);
      const leaf = group.find((declaration) => inputIdOf(declaration).split('.').length === depth + 1);
      return [
        name,
        leaf
          ? inputOf(leaf, live, () => given('inputs', inputIdOf(leaf)))
          : objectIn(live, inputsOf(group, depth + 1, samples, given)),
      ];
    }),
  );
}

function inputOf(declaration: YamlNode, live: Worlds, given: () => Shape): Shape {
  const choices = itemsOf(child(declaration, 'values')).flatMap((choice) => wordOf(choice) ?? []);
  const typed = (): Shape => {
    switch (wordOf(child(declaration, 'type'))) {
      case 'STRING':
        // Text that a fixture gives as JSON is handed to a transform as that JSON.
        return stringIn(live, { encodes: given().object || given().array ? given() : undefined });
      case 'SELECT':
      case 'ENUM':
        return choices.length > 0 && !child(declaration, 'allowCustomValue')
          ? union(...choices.map((choice) => literalIn(live, choice)))
          : stringIn(live);
      case 'INT':
      case 'FLOAT':
        return numberIn(live);
      case 'BOOL':
      case 'BOOLEAN':
        return booleanIn(live);
      case 'FILE':
        return stringIn(live, { role: 'file', encodes: given() });
      case 'MULTISELECT':
        return listIn(live, stringIn(live));
      case 'JSON':
      case 'YAML':
      case 'ARRAY':
        // A scenario may give these as text, which Kestra parses.
        return given().string ? unknownIn(live) : given();
      default:
        return unknownIn(live);
    }
  };
  return isOptional(declaration) ? union(typed(), literalIn(live, null)) : typed();
}
