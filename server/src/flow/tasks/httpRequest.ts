import { withPlaceholdersAs } from '../../pebble/placeholders';
import { listIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { tryReadJson } from '../../data/readJson';
import { mapOf, type ValueMap } from '../../data/value';
import { formEncode, javaClass, javaString } from '../../pebble/java';
import { printed } from '../../pebble/render';
import { StepFailure } from '../run/failure';
import type { HttpRequest } from '../run/report';
import type { Step } from '../run/step';
import { CORE } from '../typeNames';
import { child, type YamlNode } from '../yaml';
import { responseOf, type Response } from './response';
import type { TaskType } from './taskType';

export const httpRequest: TaskType = {
  type: `${CORE}http.Request`,
  required: ['uri'],
  rendersWhenMocked: true,
  outputs(step) {
    const { live } = step;
    const text = stringIn(live, { encodes: step.given('body') });
    const headers = objectIn(live, {}, listIn(live, stringIn(live)));
    return objectIn(live, {
      body: text,
      code: numberIn(live),
      headers,
      uri: stringIn(live),
      encryptedBody: unknownIn(live),
    });
  },
  async run(step) {
    const { request, code, body, headers, summary } = await exchange(step);
    const isUnknown = (output?: string): boolean =>
      output === 'body' || output === 'headers' || (output === undefined && body === undefined);
    step.setOutputs(
      step.world.unknownOutputs(
        step.task.id,
        mapOf({ uri: request.uri, code, headers, body }),
        isUnknown,
        'no mock gives',
      ),
    );
    step.report.summary = summary;
    return step.mock?.state;
  },
};

/** Renders the request into the report, and gives the answer if Kestra would accept it. */
export async function exchange(step: Step): Promise<Response & { request: HttpRequest }> {
  const request = await requestOf(step);
  step.report.request = request;
  const response = responseOf(step, `${request.method} ${request.uri}`);
  const { code, body, summary } = response;
  if (await isAccepted(step, code)) return { ...response, request };
  if (!step.mock?.outputs.has('code'))
    step.caveat('The answer 200 is made up, and is not among `allowedResponseCodes`. A mock can give the real `code`.');
  const message = `Failed http request with response code '${code}'${body === undefined ? '' : ` and body:\n${body}`}`;
  throw new StepFailure(message, { summary });
}

async function requestOf(step: Step): Promise<HttpRequest> {
  const uri = withParameters(step, await uriOf(step), await step.map('params'));
  const method = (await step.text('method')) ?? 'GET';
  const contentType = (await step.text('contentType')) ?? 'application/json';
  const form = await step.map('formData');
  const body = form.size > 0 ? formBody(step, form, contentType) : await step.text('body');
  const headers = new Map<string, string>();
  if (form.size === 0) headers.set('Content-Type', body === undefined ? contentType : withCharset(contentType));
  else
    headers.set(
      'Content-Type',
      contentType === 'multipart/form-data' ? contentType : withCharset('application/x-www-form-urlencoded'),
    );
  for (const [name, value] of await step.map('headers')) {
    if (name.toLowerCase() === 'content-type') headers.delete('Content-Type');
    // Kestra renders a header's value twice.
    if (value !== null) headers.set(name, await step.properties.again(printed(value), step.required('headers')));
  }
  if (child(step.task.property('options'), 'auth'))
    step.report.caveats.push('The header that `options.auth` adds is not shown.');
  return { method, uri, headers: Object.fromEntries(headers), body };
}

async function uriOf(step: Step): Promise<string> {
  const uri = (await step.properties.text(step.required('uri'))).replaceAll(' ', '%20');
  const illegal = /[\n\r\t"<>\\^`{|}]/.exec(withPlaceholdersAs('', uri));
  if (illegal) step.failAt('uri', `Illegal character ${JSON.stringify(illegal[0])} in the URI ${JSON.stringify(uri)}.`);
  return uri;
}

function withParameters(step: Step, uri: string, parameters: ValueMap): string {
  const pairs = [...parameters].flatMap(([name, value]) => {
    if (value === null) return [];
    if (typeof value !== 'string' && !Array.isArray(value)) {
      step.failAt('params', `Unsupported param type: class java.lang.${javaClass(value)}`);
    }
    return [value]
      .flat()
      .map((item) => `${encodeURIComponent(name)}=${encodeURIComponent(javaString(item).toWellFormed())}`);
  });
  return pairs.length === 0 ? uri : uri + (uri.includes('?') ? '&' : '?') + pairs.join('&');
}

function formBody(step: Step, form: ValueMap, contentType: string): string {
  if (contentType !== 'multipart/form-data') {
    return [...form].map(([name, value]) => `${formEncode(name)}=${formEncode(javaString(value))}`).join('&');
  }
  step.report.caveats.push('The parts of the form are shown as JSON, not in their multipart encoding.');
  return printed(form);
}

function withCharset(contentType: string): string {
  return /charset=/i.test(contentType) ? contentType : `${contentType}; charset=UTF-8`;
}

/** `allowedResponseCodes` is the complete list of accepted codes, even with `allowFailed`. */
async function isAccepted(step: Step, code: number): Promise<boolean> {
  const options = step.task.property('options');
  const listed = child(options, 'allowedResponseCodes');
  const codes = listed && tryReadJson(await step.properties.text(listed));
  if (Array.isArray(codes) && codes.length > 0) return codes.some((allowed) => printed(allowed) === String(code));
  return code < 400 || rendersTrue(step, child(options, 'allowFailed') ?? step.task.property('allowFailed'));
}

export async function rendersTrue(step: Step, node: YamlNode | undefined): Promise<boolean> {
  return node !== undefined && (await step.properties.text(node)).trim() === 'true';
}
