import { accessOf, type Expression, type Name, type Template } from '../pebble/ast';
import { objectMemo } from '../text/memo';
import { covers } from '../text/span';
import type { Flow, TemplateSite } from './flow';
import type { Task } from './task';
import { CORE, isCoreFlow } from './typeNames';

/** An `outputs.x` or `outputs['x']`. */
export interface OutputReference {
  readonly site: TemplateSite;
  readonly name: Name;
  /** Whether the template goes on if the task has no outputs. */
  readonly isGuarded: boolean;
}

/** Why a task cannot have run by the time that a template is rendered. */
export type Absence = 'itself' | 'later' | 'other-branch' | 'disabled' | 'in-loop';

/** What a parent renders before its children start. */
const RENDERED_FIRST = ['runIf', 'condition', 'value', 'values'];

const orderOf = objectMemo(({ tasks }: Flow) => new Map(tasks.map((task, index) => [task, index])));

/** In a trigger, `outputs` are those of another flow, so those are left out. */
export const outputReferencesOf = objectMemo((flow: Flow): readonly OutputReference[] =>
  flow.templates.flatMap((site) => {
    const { template, owner } = site;
    if (owner?.branch === 'triggers' || template.locals.has('outputs')) return [];
    return template.expressions.flatMap((expression) => {
      const access = accessOf(expression);
      const isOutput = access?.object.kind === 'variable' && access.object.name === 'outputs' && access.key.text !== '';
      return isOutput ? [{ site, name: access.key, isGuarded: isGuarded(expression, template) }] : [];
    });
  }),
);

/** `undefined` if it can have run, or if that cannot be told. */
export function absenceOf(flow: Flow, source: Task, { owner: reader, property }: TemplateSite): Absence | undefined {
  if (reader ? reader.lineage.some((task) => task.isOn('disabled')) : property !== 'outputs') return undefined;
  const loops = source.lineage.slice(0, -1).filter(({ type }) => isCoreFlow(type, 'Loop'));
  if (loops.some((loop) => !reader?.lineage.includes(loop))) return 'in-loop';
  if (!reader) return undefined;
  if (source.lineage.some((task) => task.isOn('disabled'))) return 'disabled';
  const shared = reader.lineage.filter((task) => source.lineage.includes(task));
  // Under any other parent, tasks run side by side or more than once, so an earlier round may have left outputs.
  const isOrdered = (task: Task): boolean =>
    isCoreFlow(task.type, 'If', 'Switch', 'Sequential', 'AllowFailure', 'WorkingDirectory');
  if (!shared.every((task) => isOrdered(task) || (task === reader && task === source && task.branches.size === 0)))
    return undefined;
  if (source === reader)
    return reader.type.startsWith(CORE) || reader.type.includes('.jsonata.') ? 'itself' : undefined;
  if (shared.includes(source)) return undefined;
  if (shared.includes(reader)) return RENDERED_FIRST.includes(property) ? 'later' : undefined;
  const [from, to] = [source.lineage[shared.length]?.branch ?? '', reader.lineage[shared.length]?.branch ?? ''];
  const isAlternative = (branch: string): boolean => /^(?:then|else|defaults|cases\..*)$/.test(branch);
  if (from !== to && isAlternative(from) && isAlternative(to)) return 'other-branch';
  return (orderOf(flow).get(source) ?? 0) > (orderOf(flow).get(reader) ?? 0) ? 'later' : undefined;
}

function isGuarded(reference: Expression, { expressions, tags }: Template): boolean {
  const guards = (expression: Expression): boolean => {
    if (expression.kind === 'binary') return expression.operator.startsWith('??') && covers(expression.left, reference);
    if (expression.kind === 'ternary') return !covers(expression.test, reference) && covers(expression, reference);
    if (expression.kind === 'filter') return expression.name.text === 'default' && covers(expression.input, reference);
    return expression.kind === 'test' && expression.name.text === 'defined';
  };
  return expressions.some(guards) || tags.some((tag) => tag.kind === 'control' && tag.end <= reference.start);
}
