import { inferTypes, type Typing } from '../../jsonata/types/infer';
import type { Samples } from '../../payloads/samples';
import { inferTemplate, type TemplateTyping } from '../../pebble/types/infer';
import { union, within } from '../../shape/combine';
import { GrowingMap } from '../../shape/growingMap';
import { absentIn, objectIn, unknownIn } from '../../shape/make';
import type { Shape } from '../../shape/shape';
import { NOWHERE, UNSEEN, type Worlds } from '../../shape/worlds';
import type { Flow, TemplateSite, Transform } from '../flow';
import { HANDLERS, tasksIn, type Branches, type Task } from '../task';
import { taskTypeOf } from '../tasks';
import { isCoreFlow } from '../typeNames';
import { child, itemsOf, wordOf } from '../yaml';
import { ended, joined, outputsIn, UNLESS_FAILED, withMembers, withOutputs, type FlowState } from './flowState';
import { TypedStep } from './typedStep';
import { fileUnder, variablesOf } from './variables';

export interface TypedSite extends TemplateTyping {
  readonly site: TemplateSite;
  readonly state: FlowState;
}

const remembered = new WeakMap<Flow, FlowTypes>();

/** The types in a flow: the shapes of its fixtures, pushed through each task in turn. */
export class FlowTypes {
  readonly templates = new Map<TemplateSite, TypedSite>();
  readonly transforms = new Map<Transform, Typing>();
  /** The payloads that can reach a Fail or fail an Assert. */
  mayBeRejected: Worlds = NOWHERE;
  /** Those that surely do, or whose scenario says that the run fails. What they lack is no fault of the flow. */
  readonly rejected: Worlds;
  private readonly sitesByOwner = new Map<Task | undefined, TemplateSite[]>();

  static of(flow: Flow, samples: Samples): FlowTypes {
    const known = remembered.get(flow);
    const types = known?.samples === samples ? known : new FlowTypes(flow, samples);
    remembered.set(flow, types);
    return types;
  }

  /** `of` is for a flow's own fixtures, and remembers. */
  constructor(
    readonly flow: Flow,
    readonly samples: Samples,
  ) {
    for (const site of flow.templates)
      if (!this.sitesByOwner.get(site.owner)?.push(site)) this.sitesByOwner.set(site.owner, [site]);
    const initial: FlowState = {
      variables: variablesOf(flow, samples),
      live: samples.live,
      guards: [],
      ran: GrowingMap.EMPTY,
    };
    const start = this.afterTriggers(initial);
    const end = this.walk(flow.branches.get('tasks') ?? [], start);
    this.rejected = (this.mayBeRejected & ~end.live & ~UNSEEN) | samples.meantToFail;
    const [first] = flow.tasks;
    const declared = child(flow.node, 'outputs');
    const outputs =
      first && declared && end.live ? new TypedStep(first, end, this).declaredOutputs(declared, end) : undefined;
    const afterwards = outputs && { outputs: union(outputs, unknownIn(start.live & ~outputs.worlds)) };
    this.walkHandlers(flow.branches, afterwards ? withMembers(start, 'execution', afterwards) : start, end);
    for (const site of this.sitesOf(undefined)) {
      // Variables and defaults are rendered at places that cannot be told, so tasks' outputs are not known there.
      this.typeTemplate(site, site.property === 'outputs' && end.live ? end : initial);
    }
  }

  sitesOf(owner: Task | undefined): readonly TemplateSite[] {
    return this.sitesByOwner.get(owner) ?? [];
  }

  typeTemplate(site: TemplateSite, state: FlowState): TypedSite {
    const known = this.templates.get(site);
    if (known) return known;
    const { types, scopes, guarded, jq } = inferTemplate(site.template, state);
    const typed = { types, scopes, guarded, jq, site, state };
    this.templates.set(site, typed);
    return typed;
  }

  typeTransform(task: Task, input: Shape, { live }: FlowState): Shape {
    const transform = this.flow.transformOf(task);
    if (!transform) return unknownIn(live);
    const typing = inferTypes(transform.tree, input, task.id);
    this.transforms.set(transform, typing);
    // Where the expression always fails, later steps are still checked.
    return union(typing.result, unknownIn(live & ~typing.result.worlds & UNSEEN));
  }

  walk(tasks: readonly Task[], state: FlowState): FlowState {
    return tasks.reduce((before, task) => {
      // A task that is never reached is typed all the same, for completion and hovers.
      const after = this.step(task, before.live ? before : { ...before, live: UNSEEN });
      return task.isOn('disabled') || !before.live ? before : after;
    }, state);
  }

  private step(task: Task, before: FlowState): FlowState {
    const type = taskTypeOf(task);
    const step = new TypedStep(task, before, this);
    const guard = task.property('runIf');
    const [runs, skips] = guard ? step.split(guard) : [before, ended(before)];
    const start = runs.live ? runs : { ...runs, live: UNSEEN };
    step.state = start;
    // In the loops of 1.3, outputs are kept by item.
    const outputs = task.keyingLoops.reduce(
      (inner) => objectIn(start.live, {}, inner),
      type?.outputs?.(step) ?? fileUnder(this.flow, this.samples, ['outputs', task.id], start.live),
    );
    step.state = withOutputs(start, [{ id: task.id, outputs, provisos: start.guards }]);
    const children = [...task.branches].flatMap(([key, tasks]) => (HANDLERS.includes(key) ? [] : tasks));
    const end = type?.paths ? type.paths(step) : this.walkApart(children, step.state);
    for (const site of this.sitesOf(task))
      this.typeTemplate(site, task.branches.size > 0 && !type && end.live ? end : start);
    // Those of a Loop run in each iteration.
    if (!isCoreFlow(task.type, 'Loop')) this.walkHandlers(task.branches, step.state, end);
    // Some plugins, such as those for scripts, keep their outputs when they fail, and so does Subflow.
    const finished =
      task.isOn('allowFailure') && (type ? type.runsIn !== 'subflow' : task.branches.size > 0)
        ? this.mayHaveFailed(start, end, [task, ...tasksIn(task.branches)])
        : end;
    return guard ? joined(before, [runs.live ? finished : ended(finished), skips]) : finished;
  }

  /** Children that may run in any order, or not at all. Each sees those before it, and none narrows anything. */
  walkApart(children: readonly Task[], state: FlowState): FlowState {
    return children.reduce((before, one) => {
      const after = this.walk([one], before);
      return { ...(after.live ? after : before), live: state.live };
    }, state);
  }

  mayHaveFailed(start: FlowState, end: FlowState, tasks: readonly Task[]): FlowState {
    const ran = tasks.map(({ id }) => {
      const known = end.ran.has(id) ? outputsIn(end, id) : unknownIn(start.live);
      const outputs = union(
        within(known, start.live),
        unknownIn(start.live & ~known.worlds),
        absentIn(start.live & UNSEEN),
      );
      return { id, outputs, provisos: [...(end.ran.get(id) ?? []), UNLESS_FAILED] };
    });
    return withOutputs(start, ran);
  }

  /** A handler can start after any of the tasks has failed. */
  walkHandlers(branches: Branches, start: FlowState, end: FlowState): void {
    const handlers = HANDLERS.flatMap((key) => branches.get(key) ?? []);
    if (handlers.length === 0) return;
    const tasks = tasksIn(new Map([...branches].filter(([key]) => !HANDLERS.includes(key))));
    const everyOutput = withOutputs(
      start,
      tasks.map((task) => ({ id: task.id, outputs: this.outputsOf(task, end, start.live), provisos: [] })),
    );
    const state = this.mayHaveFailed(start, everyOutput, tasks);
    for (const handler of handlers) this.step(handler, state);
  }

  /** For all payloads that reach a task, also those that are rejected later. */
  private outputsOf(task: Task, end: FlowState, live: Worlds): Shape {
    return end.ran.has(task.id)
      ? (end.variables.object?.field('outputs')?.object?.field(task.id) ?? unknownIn(live))
      : unknownIn(live);
  }

  /** The payloads that the one trigger's conditions let through. */
  private afterTriggers(initial: FlowState): FlowState {
    let state = initial;
    for (const trigger of this.flow.triggers) {
      const step = new TypedStep(trigger, initial, this);
      const conditions = itemsOf(trigger.property('conditions')).filter((one) =>
        /\.Expression(?:Condition)?$/.test(wordOf(child(one, 'type')) ?? ''),
      );
      const tests = [trigger.property('when'), ...conditions.map((one) => child(one, 'expression'))].filter(
        (test) => test !== undefined,
      );
      const passed = tests.reduce((sofar, test) => step.split(test, sofar)[0], initial);
      for (const site of this.sitesOf(trigger))
        this.typeTemplate(site, site.property === 'inputs' && passed.live ? passed : initial);
      if (this.flow.triggers.length === 1 && passed.live) state = { ...passed, guards: [] };
    }
    return state;
  }
}
