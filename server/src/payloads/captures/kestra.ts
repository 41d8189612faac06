import { mapOf, valueAt, type Value, type ValueMap } from '../../data/value';
import { bodyOfValue, listsOf, textAt, timeOf, type CaptureFormat } from './delivery';

const OF_THE_REQUEST = ['body', 'headers', 'parameters'];

/** An execution as Kestra's API gives it, or a page of them. */
export const kestra: CaptureFormat = {
  name: 'Kestra execution',
  listIn: () => ['results'],
  read(item, path) {
    const trigger = item.get('trigger');
    const variables = valueAt(trigger, ['variables']);
    const isExecution =
      textAt(item, 'flowId') !== undefined &&
      textAt(item, 'namespace') !== undefined &&
      (variables instanceof Map || valueAt(item, ['state', 'histories']) !== undefined);
    if (!isExecution) return undefined;
    const given: ValueMap = variables instanceof Map ? variables : new Map<string, Value>();
    const isWebhook = textAt(trigger, 'type')?.endsWith('.Webhook') ?? given.has('body');
    const others = new Map([...given].filter(([name]) => !isWebhook || !OF_THE_REQUEST.includes(name)));
    const request = isWebhook ? given : undefined;
    const at = [...path, 'trigger', 'variables'];
    return {
      // Kestra has parsed all that it would, whatever the content type.
      body: bodyOfValue(request?.get('body'), new Map()),
      headers: listsOf(request?.get('headers')),
      query: listsOf(request?.get('parameters')),
      receivedAt: timeOf(valueAt(item, ['state', 'startDate'])),
      // A webhook's inputs are left to the flow, which computes them from the request.
      scenario:
        isWebhook && others.size === 0
          ? undefined
          : mapOf({
              trigger: trigger instanceof Map ? mapOf({ id: trigger.get('id'), variables: others }) : undefined,
              inputs: isWebhook ? undefined : (item.get('inputs') ?? undefined),
            }),
      place: { path, body: [...at, 'body'], headers: [...at, 'headers'] },
    };
  },
};
