import { contentOf, type Content } from '../../data/content';
import { mapOf } from '../../data/value';
import { listIn, numberIn, objectIn, stringIn } from '../../shape/make';
import { count } from '../../text/words';
import { StepFailure } from '../run/failure';
import { asText } from '../run/properties';
import type { Step } from '../run/step';
import { unknownContent } from '../run/storage';
import { CORE } from '../typeNames';
import { child } from '../yaml';
import { exchange, rendersTrue } from './httpRequest';
import type { TaskType } from './taskType';

export const httpDownload: TaskType = {
  type: `${CORE}http.Download`,
  required: ['uri'],
  rendersWhenMocked: true,
  outputs(step) {
    const { live } = step;
    const uri = stringIn(live, { role: 'file', encodes: step.given('uri') });
    return objectIn(live, {
      uri,
      code: numberIn(live),
      length: numberIn(live),
      headers: objectIn(live, {}, listIn(live, stringIn(live))),
    });
  },
  async run(step) {
    const { world } = step;
    const { id } = step.task;
    const { request, code, body, headers, summary } = await exchange(step);
    const given = givenContent(step, body);
    const size = given?.size();
    if (size === 0) await checkEmpty(step, request.uri);
    const need = { kind: 'task', id: world.run.mocks.idOf(world.flow, id), output: 'body' } as const;
    const content =
      given ?? unknownContent(`It needs the file that \`${need.id}\` downloads, which no fixture gives.`, need);
    const name =
      (await step.text('saveAs')) ?? id + (/(?<!\/)\/[^/?#]*(\.\w+)(?:[?#]|$)/.exec(request.uri)?.[1] ?? '.tmp');
    const length = size === undefined ? undefined : BigInt(size);
    const outputs = mapOf({ uri: step.store(name, content), code, length, headers });
    const isUnknown = (output?: string): boolean =>
      output === 'headers' || (size === undefined && (output ?? 'length') === 'length');
    step.setOutputs(world.unknownOutputs(id, outputs, isUnknown, 'no mock gives'));
    step.report.summary = size === undefined ? summary : `${summary} · ${count(size, 'byte')}`;
    return step.mock?.state;
  },
};

/** A mock gives the file as `body`, or as `uri`: a stored file's address, or else what it holds. */
function givenContent(step: Step, body: string | undefined): Content | undefined {
  const uri = step.mock?.outputs.get('uri') ?? undefined;
  if (typeof uri === 'string' && uri.startsWith('kestra://')) return step.open(uri, 'uri');
  const text = body ?? (uri === undefined || uri === '' ? undefined : asText(uri));
  return text === undefined ? undefined : contentOf(text);
}

async function checkEmpty(step: Step, uri: string): Promise<void> {
  if (!(await step.flag('failOnEmptyResponse', true))) return step.log(`File '${uri}' is empty`, 'WARN');
  const allowFailed = child(step.task.property('options'), 'allowFailed');
  if (!(await rendersTrue(step, allowFailed))) throw new StepFailure('No response from server');
}
