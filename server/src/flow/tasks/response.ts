import { isNumeric, toNumber, type Value } from '../../data/value';
import { StepFailure } from '../run/failure';
import { asText } from '../run/properties';
import type { Step } from '../run/step';

export interface Response {
  readonly code: number;
  readonly body: string | undefined;
  readonly headers: Value | undefined;
  /** Such as `503, mocked`. */
  readonly summary: string;
}

/** The answer to a request that is never sent: the fixture's mock, or else 200. */
export function responseOf({ mock }: Step, action: string): Response {
  const [code, body, headers] = ['code', 'body', 'headers'].map((key) => mock?.outputs.get(key) ?? undefined);
  if (mock?.state === 'FAILED' && code === undefined) {
    throw new StepFailure('The fixture makes this task fail.', { summary: `${action} · fails, mocked` });
  }
  const status = code === undefined ? 200 : isNumeric(code) ? toNumber(code) : Number(asText(code));
  if (!Number.isInteger(status)) throw new StepFailure('The `code` in the mock of this task is not a status code.');
  const summary = `${action} · ${status}, ${mock ? 'mocked' : 'simulated'}`;
  return { code: status, body: body === undefined ? undefined : asText(body), headers, summary };
}
