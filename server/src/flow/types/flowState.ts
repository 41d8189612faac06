import { changed, fieldOf, union, withFields, within } from '../../shape/combine';
import type { GrowingMap } from '../../shape/growingMap';
import { absentIn } from '../../shape/make';
import { NEVER, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { withVariable, type Scope } from '../../pebble/types/infer';

/** Why a task may not have outputs: a condition that it runs under, as text, or that it may have failed. */
export type Proviso = string;
export const UNLESS_FAILED: Proviso = 'unless it failed';

/** What is known at one place in a flow. */
export interface FlowState extends Scope {
  /** The conditions that the place is under. */
  readonly guards: readonly Proviso[];
  /** The tasks that can have run, and what each depends on. */
  readonly ran: GrowingMap<readonly Proviso[]>;
}

/** A path that does not go on. */
export function ended(state: FlowState): FlowState {
  return { ...state, live: NOWHERE };
}

export function outputsIn({ variables }: Scope, id: string): Shape {
  const outputs = variables.object && fieldOf(variables.object, 'outputs').object;
  return outputs ? fieldOf(outputs, id) : NEVER;
}

export interface Ran {
  readonly id: string;
  readonly outputs: Shape;
  readonly provisos: readonly Proviso[];
}

export function withOutputs(state: FlowState, tasks: readonly Ran[]): FlowState {
  const all = state.variables.object?.field('outputs') ?? NEVER;
  const added = new Map(tasks.map(({ id, outputs }) => [id, outputs]));
  const outputs = changed(all, { object: all.object && withFields(all.object, added) });
  const ran = state.ran.with(tasks.map(({ id, provisos }) => [id, provisos] as const));
  const { variables, live } = withVariable(state, 'outputs', outputs);
  return { variables, live, guards: state.guards, ran };
}

/** The same state, with some members of a variable such as `item` replaced. */
export function withMembers(state: FlowState, name: string, members: Readonly<Record<string, Shape>>): FlowState {
  const holder = state.variables.object?.field(name);
  if (!holder?.object) return state;
  const object = withFields(holder.object, new Map(Object.entries(members)));
  return { ...state, ...withVariable(state, name, changed(holder, { object })) };
}

/** The state after paths that set out from `before` have met again. */
export function joined(before: FlowState, paths: readonly FlowState[]): FlowState {
  const open = paths.filter(({ live }) => live);
  const [only] = open;
  if (!only) return ended(before);
  // Each path has the tasks of `before` first.
  const added = [...new Set(open.flatMap(({ ran }) => ran.keys(before.ran.size)))];
  if (open.length === 1) {
    // Where the other paths end the flow, this one's conditions hold for whatever comes after.
    const isOpen = (proviso: Proviso): boolean => before.guards.includes(proviso) || !only.guards.includes(proviso);
    const ran = only.ran.with(added.map((id) => [id, only.ran.get(id)?.filter(isOpen) ?? []] as const));
    return { ...only, guards: before.guards, ran };
  }
  const live = open.reduce((worlds, path) => worlds | path.live, NOWHERE);
  const ran = added.map((id) => ({
    id,
    outputs: union(
      ...open.map((path) => (path.ran.has(id) ? within(outputsIn(path, id), path.live) : absentIn(path.live))),
    ),
    provisos: open.find((path) => path.ran.has(id))?.ran.get(id) ?? [],
  }));
  return withOutputs({ ...before, live }, ran);
}
