import { printJson } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { soleExpression, pathOf, type Template } from '../../pebble/ast';
import { isTruthyText } from '../../pebble/operators';
import { branch, withVariable } from '../../pebble/types/infer';
import { truthOfPrinted } from '../../pebble/types/truth';
import { changed, decoded, itemOf, union, within, without, withoutNullMembers } from '../../shape/combine';
import { differentFrom, equality, equalTo, refined } from '../../shape/compare';
import { listIn, literalIn, objectIn, shapeOfValue, stringIn, unknownIn } from '../../shape/make';
import { NEVER, type Shape } from '../../shape/shape';
import { UNSEEN, type Worlds } from '../../shape/worlds';
import { textMemo } from '../../text/memo';
import { textOf } from '../../text/span';
import { tasksIn, type Task } from '../task';
import { valueOf, wordOf, type YamlNode } from '../yaml';
import { declaredOutputs, textHolding } from './declaredOutputs';
import { ended, joined, withMembers, withOutputs, type FlowState } from './flowState';
import type { FlowTypes } from './flowTypes';
import { givenAt } from './variables';

/** Stand for a `{{ }}` inside a JSON string, and for one in place of a value. */
const [SOME_TEXT, SOME_VALUE] = ['\uE000', '\uE001'];

const writtenShapes = textMemo<Shape | undefined>(1_000_000);

export function noOutputs({ live }: TypedStep): Shape {
  return objectIn(live, {});
}

/** One task while the flow is typed: what a task type has to work with. */
export class TypedStep {
  constructor(
    readonly task: Task,
    public state: FlowState,
    private readonly types: FlowTypes,
  ) {}

  get live(): Worlds {
    return this.state.live;
  }

  /** What the fixtures give for one of the task's outputs. */
  given(output: string): Shape {
    return within(givenAt(this.types.flow, this.types.samples, ['outputs', this.task.id, output]), this.live);
  }

  /** The value of a property that is one `{{ }}`, and else the unknown. */
  printedBy(node: YamlNode | undefined, state = this.state): Shape {
    const site = this.types.flow.siteOf(node);
    const expression = site && soleExpression(site.template);
    return (site && expression && this.types.typeTemplate(site, state).types.get(expression)) ?? unknownIn(state.live);
  }

  /** Types a property that is rendered only on one of the task's paths. */
  typeProperty(name: string, state: FlowState): void {
    for (const site of this.types.sitesOf(this.task)) if (site.property === name) this.types.typeTemplate(site, state);
  }

  /** What a property renders to, read as JSON. */
  jsonOf(name: string): Shape {
    return this.jsonIn(this.task.property(name));
  }

  /** What a property renders to. */
  textOf(node: YamlNode | undefined): Shape {
    const written = wordOf(node);
    if (written !== undefined && !written.includes('{') && !written.includes('[')) return literalIn(this.live, written);
    return textHolding(this.live, this.jsonIn(node));
  }

  /** A map or list whose strings are rendered one by one. */
  leavesOf(node: YamlNode): Shape {
    const { live } = this;
    if (node.kind === 'list') return listIn(live, union(...node.items.map((item) => this.leavesOf(item))));
    if (node.kind !== 'map') return typeof node.value === 'string' ? this.textOf(node) : shapeOfValue(node.value, live);
    const hasComputedKey = node.entries.some(({ key }) => key.includes('{'));
    return objectIn(
      live,
      new Map(node.entries.map(({ key, value }) => [key, this.leavesOf(value)])),
      hasComputedKey ? unknownIn(live) : undefined,
    );
  }

  /** Types the task's expression, and gives its result. */
  transform(input: Shape): Shape {
    return this.types.typeTransform(this.task, input, this.state);
  }

  /** The states in which a condition is true, and false. */
  split(node: YamlNode | undefined, state = this.state): [FlowState, FlowState] {
    const template = this.types.flow.templateOf(node);
    const text = (wordOf(node) ?? '').replace(/\s+/g, '');
    if (!template && node?.kind === 'scalar')
      return isTruthyText(typeof node.value === 'boolean' ? String(node.value) : text)
        ? [state, ended(state)]
        : [ended(state), state];
    const expression = template && soleExpression(template);
    const outcome = truthOfPrinted(this.printedBy(node, state));
    const side = (holds: boolean): FlowState => ({
      ...state,
      ...branch(state, expression, holds, outcome),
      guards: [...state.guards, `${holds} ${text}`],
    });
    return [side(true), side(false)];
  }

  /** The states in which a property renders as some text, and as any other. */
  splitOnText(node: YamlNode | undefined, text: string, state: FlowState): [FlowState, FlowState] {
    const template = this.types.flow.templateOf(node);
    const expression = template && soleExpression(template);
    const path = expression && pathOf(expression);
    const value = this.printedBy(node);
    const open = without(value, 'string').worlds | UNSEEN;
    const { yes, no } = equality(changed(NEVER, { string: value.string }), literalIn(state.live, text));
    const side = (matches: boolean): FlowState => ({
      ...state,
      live: state.live & ((matches ? yes : no) | open),
      variables:
        path && !without(value, 'string').worlds
          ? refined(state.variables, path, (held) => (matches ? equalTo : differentFrom)(held, text))
          : state.variables,
      guards: matches
        ? [...this.state.guards, `${text} ${wordOf(node)}`]
        : [...this.state.guards, `default ${wordOf(node)}`],
    });
    return [side(true), side(false)];
  }

  /** Types one of the task's lists of children. */
  walk(key: string, state: FlowState): FlowState {
    return this.types.walk(this.task.branches.get(key) ?? [], state);
  }

  /** Types children that run side by side. Each sees those before it, and none narrows anything. */
  walkApart(children: readonly Task[]): FlowState {
    return this.types.walkApart(children, this.state);
  }

  /** The state after children that ended in `end`, or failed before. */
  allowingFailure(end: FlowState): FlowState {
    const children = tasksIn(new Map([['tasks', this.task.branches.get('tasks') ?? []]]));
    return this.types.mayHaveFailed(this.state, end, children);
  }

  /** Types the children of a loop of 1.3, whose outputs stay. */
  walkForEach(valuesKey: string): FlowState {
    const { state } = this;
    const inside = withMembers(state, 'taskrun', { value: this.itemOf(valuesKey) });
    const end = this.types.walkApart(this.task.branches.get('tasks') ?? [], inside);
    const taskrun = state.variables.object?.field('taskrun') ?? unknownIn(state.live);
    return { ...end, ...withVariable(end, 'taskrun', taskrun) };
  }

  /** Types the children of a Loop, and gives what one iteration hands back. */
  walkLoop(): Shape {
    const start = withMembers(this.state, 'item', { value: this.itemOf('values') });
    const end = this.walk('tasks', start);
    this.types.walkHandlers(this.task.branches, start, end);
    this.typeProperty('outputs', end.live ? end : start);
    const declared = this.declaredOutputs(this.task.property('outputs'), end.live ? end : start);
    // Outputs may be stored instead, which leaves only a `uri`.
    const mayBeStored = this.task.property('fetchType') ?? !this.jsonOf('values').array;
    return mayBeStored ? unknownIn(this.live) : union(declared, unknownIn(this.live & ~declared.worlds));
  }

  /** The `outputs` of a flow or a Loop, which are rendered in `state`. */
  declaredOutputs(list: YamlNode | undefined, state: FlowState): Shape {
    const there = new TypedStep(this.task, state, this.types);
    return declaredOutputs(list, state.live, (node) => there.jsonIn(node));
  }

  withOwnOutputs(outputs: Shape): FlowState {
    return withOutputs(this.state, [{ id: this.task.id, outputs, provisos: this.state.guards }]);
  }

  join(paths: readonly FlowState[]): FlowState {
    return joined(this.state, paths);
  }

  /** Notes that the flow fails on purpose in a state. */
  reject({ live }: FlowState): void {
    this.types.mayBeRejected |= live;
  }

  /** The text that a loop hands on for each of its values. */
  private itemOf(valuesKey: string): Shape {
    const { live } = this;
    const values = this.jsonOf(valuesKey);
    const items = values.array && !values.object ? itemOf(values.array) : NEVER;
    const data = changed(NEVER, { object: items.object, array: items.array });
    return stringIn(live, { encodes: union(data, unknownIn(live & ~data.worlds)) });
  }

  private jsonIn(node: YamlNode | undefined): Shape {
    const { live } = this;
    const template = this.types.flow.templateOf(node);
    if (template && soleExpression(template)) {
      const value = this.printedBy(node);
      const parsed = decoded(value);
      const printed = withoutNullMembers(without(value, 'string', 'null', 'absent'));
      const rest = live & ~(printed.worlds | parsed.worlds);
      return union(printed, parsed, unknownIn(rest));
    }
    const text = template
      ? masked(template)
      : node?.kind === 'scalar'
        ? wordOf(node)
        : node && printJson(valueOf(node), { dropNulls: true });
    const shapeOf = (): Shape | undefined => {
      const value = text === undefined ? undefined : tryReadJson(text, { ignoreRest: true });
      const ofText = (leaf: string): Shape | undefined =>
        leaf === SOME_VALUE ? unknownIn(live) : /\uE000|\{[{%]/.test(leaf) ? stringIn(live) : undefined;
      return value === undefined || /[\uE000\uE001][^"]*"\s*:|\{\{[^"]*":/.test(text ?? '')
        ? undefined
        : shapeOfValue(value, live, ofText);
    };
    return writtenShapes(`${live.toString(32)} ${text}`, shapeOf) ?? unknownIn(live);
  }
}

/** A template as JSON, with a mark for each `{{ }}`. One with tags cannot be read so. */
function masked({ body, source }: Template): string | undefined {
  let text = '';
  let isInString = false;
  for (const statement of body) {
    if (statement.kind === 'text') {
      const piece = textOf(source, statement);
      if ((piece.replace(/\\./g, '').split('"').length & 1) === 0) isInString = !isInString;
      text += piece;
    } else if (statement.kind === 'print') {
      text += isInString ? SOME_TEXT : `"${SOME_VALUE}"`;
    } else if (statement.kind !== 'set') {
      return undefined;
    }
  }
  return text;
}
