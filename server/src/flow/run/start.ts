/** What Kestra does between an event and the first task. */
import { NotSimulated } from '../../pebble/errors';
import { isCoreFlow, SCHEDULE, WEBHOOK } from '../typeNames';
import type { Flow } from '../flow';
import type { Task } from '../task';
import { child, itemsOf, wordOf } from '../yaml';
import { attempted, StepFailure } from './failure';
import { resolveInputs, scenarioInputs } from './inputs';
import { renderedLabels } from './labels';
import type { Mark } from './report';
import { isTriggered, triggerOf, triggerVariables } from './trigger';
import { refusalOf } from './triggerFilter';
import type { World } from './world';

/** Sets `trigger`, and gives the trigger that fires, if one does. */
export function setTrigger({ flow, run, variables }: World): Task | undefined {
  const { scenario } = run;
  const trigger = triggerOf(flow, scenario);
  const values = triggerVariables(flow, { ...scenario, trigger: run.withFiles(scenario.trigger) }, run.options.isQuick);
  if (values) variables.set('trigger', values);
  if (values && trigger?.type === SCHEDULE && flow.version === '1.3') variables.set('schedule', values);
  return isTriggered(scenario) ? trigger : undefined;
}

/** Why the trigger starts no execution, if it does not. */
export async function filter(world: World, trigger: Task, caveats: string[]): Promise<Mark | undefined> {
  const key = ['when', 'conditions'].find((name) => trigger.property(name));
  if (key === undefined) return undefined;
  const assumed = `The trigger's \`${key}\` ${key === 'when' ? 'is' : 'are'} taken to hold.`;
  // Other triggers test it before there is an event, or on another flow's execution.
  if (trigger.type !== WEBHOOK && trigger.type !== SCHEDULE) return void caveats.push(assumed);
  try {
    await attempted(resolveInputs(world, new Map(), false));
    return await refusalOf(trigger, world.properties);
  } catch (error) {
    if (!(error instanceof NotSimulated) || error.need) throw error;
    return void caveats.push(`${error.message} ${assumed}`);
  }
}

/** The scenario's inputs win over the trigger's, and those over the defaults. */
export async function setInputs(world: World, trigger: Task | undefined): Promise<void> {
  const [stated, written] = [scenarioInputs(world), trigger?.property('inputs')];
  const mapping =
    written?.kind === 'map' ? { ...written, entries: written.entries.filter(({ key }) => !stated.has(key)) } : written;
  const given = new Map([...(mapping ? await world.properties.map(mapping) : []), ...stated]);
  await resolveInputs(world, given, mapping !== undefined);
  // In 1.3 a webhook does not pass its labels on.
  const labels = trigger?.type === WEBHOOK && world.flow.version === '1.3' ? undefined : trigger?.property('labels');
  const rendered = labels && (await attempted(renderedLabels(labels, world.properties)));
  if (rendered && !(rendered instanceof StepFailure)) world.addLabels(rendered);
}

/** Kestra puts the flow's `checks` to an execution that is started by hand or through its API, and to no other. */
export async function check(world: World, trigger: Task | undefined, caveats: string[]): Promise<void> {
  for (const node of itemsOf(child(world.flow.node, 'checks'))) {
    const condition = child(node, 'when') ?? child(node, 'condition');
    if (!condition) continue;
    let outcome;
    try {
      outcome = await attempted(world.properties.typed(condition));
    } catch (error) {
      if (error instanceof NotSimulated && trigger) continue;
      throw error;
    }
    if (outcome === true) continue;
    const isBroken = outcome instanceof StepFailure;
    const message = `A check does not hold: ${outcome instanceof StepFailure ? outcome.summary : wordOf(child(node, 'message'))?.trim()}`;
    if (trigger) caveats.push(`${message} (Checks do not stop an execution that a trigger starts.)`);
    else if (!isBroken && wordOf(child(node, 'behavior')) === 'CREATE_EXECUTION') caveats.push(message);
    else {
      const mark = { span: { start: condition.start, end: condition.end }, message, isDeliberate: !isBroken };
      throw new StepFailure(message, { mark });
    }
  }
}

/** What a flow has that the run passes over. */
export function flowCaveats(flow: Flow): string[] {
  const isOld = flow.version === '1.3';
  const tooNew = [
    ...(isOld && flow.tasks.some(({ type }) => isCoreFlow(type, 'Loop')) ? ['`Loop`'] : []),
    ...(isOld && flow.triggers.some((trigger) => trigger.property('when')) ? ['`when` on a trigger'] : []),
  ];
  return [
    ...tooNew.map((subject) => `Kestra 1.3 has no ${subject}, and would refuse this flow.`),
    ...['listeners', 'sla']
      .filter((key) => child(flow.node, key))
      .map((key) => `What the flow has under \`${key}\` is not simulated.`),
  ];
}
