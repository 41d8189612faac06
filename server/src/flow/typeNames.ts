export const CORE = 'io.kestra.plugin.core.';
export const WEBHOOK = `${CORE}trigger.Webhook`;
export const SCHEDULE = `${CORE}trigger.Schedule`;
export const SET_VARIABLES = `${CORE}execution.SetVariables`;
export const TRANSFORM_VALUE = 'io.kestra.plugin.transform.jsonata.TransformValue';
export const TRANSFORM_ITEMS = 'io.kestra.plugin.transform.jsonata.TransformItems';
export const SLACK = 'io.kestra.plugin.slack.notifications.SlackIncomingWebhook';

/** The loops of 1.3, which keep the outputs of their tasks by item. */
export const KEYING_LOOPS = ['ForEach', 'EachSequential', 'EachParallel'];

/** Older names that both versions still accept. */
const ALIASES: readonly (readonly [string, string])[] = [
  ['io.kestra.plugin.fs.http.', `${CORE}http.`],
  [`${CORE}flow.WaitFor`, `${CORE}flow.LoopUntil`],
  ['io.kestra.plugin.notifications.slack.SlackIncomingWebhook', SLACK],
  ['io.kestra.plugin.slack.SlackIncomingWebhook', SLACK],
];

/** Older names that only 1.3 accepts. The first that matches counts. */
const RETIRED_NAMES: readonly (readonly [string, string])[] = [
  ['io.kestra.core.tasks.flows.Flow', `${CORE}flow.Subflow`],
  ['io.kestra.core.tasks.flows.Worker', `${CORE}flow.WorkingDirectory`],
  ['io.kestra.core.tasks.flows.', `${CORE}flow.`],
  ['io.kestra.core.tasks.log.', `${CORE}log.`],
  ['io.kestra.core.tasks.debugs.', `${CORE}debug.`],
  ['io.kestra.core.tasks.executions.', `${CORE}execution.`],
  ['io.kestra.core.tasks.storages.PurgeExecution', `${CORE}storage.PurgeCurrentExecutionFiles`],
  [`${CORE}storage.PurgeExecution`, `${CORE}storage.PurgeCurrentExecutionFiles`],
  ['io.kestra.core.models.triggers.types.', `${CORE}trigger.`],
];

export function currentTypeName(written: string): string {
  const [old = '', current = ''] = [...ALIASES, ...RETIRED_NAMES].find(([prefix]) => written.startsWith(prefix)) ?? [];
  return current + written.slice(old.length);
}

export function isRetiredName(written: string): boolean {
  return RETIRED_NAMES.some(([prefix]) => written.startsWith(prefix));
}

/** The class name alone, such as `If`. */
export function shortTypeName(type: string): string {
  return type.slice(type.lastIndexOf('.') + 1);
}

/** Whether a type is one of these in `io.kestra.plugin.core.flow`. */
export function isCoreFlow(type: string, ...names: string[]): boolean {
  return type.startsWith(`${CORE}flow.`) && names.includes(shortTypeName(type));
}
