/** Takes out of a request what must not be committed. */
import type { Value, ValueMap } from '../data/value';
import { code } from '../text/words';
import { bodyOfText, type Lists, type Request } from './captures/delivery';

const PLACEHOLDER = 'REDACTED';
/** A shorter value is too likely to be in the body by chance. */
const MIN_REPEATED_LENGTH = 12;

const SECRET_PART = /authori[sz]ation|cookie|signature|hmac|secret|token|passw|passphrase|credential|apikey|csrf|xsrf/;
const SECRET_WORD =
  /(?:^|-)(?:auth|authentication|sig|sign|jwt|bearer|session|sessionid|pwd|hash|oidc|assertion)(?:-|$)/;
const KEY = /(?:^|-)key$/;
const PUBLIC_KEY = /(?:idempotency|event|partition|routing|dedup\w*|message|project|issue|object)-key$/;
const SECRET_VALUE = /^(?:Bearer|Basic) [\w+/=.~-]{8,}$|\beyJ[\w-]+\.eyJ[\w-]+\./;
/** Where Kestra, webhook.site and Hookdeck have the key in a URL. In JSON, a slash may be escaped. */
const KEY_IN_URL =
  /(executions\\?\/webhook\\?\/[\w.-]+\\?\/[\w.-]+\\?\/|webhook\.site\\?\/|hkdk\.events\\?\/)([\w.~%+=-]+)/g;

export interface Cleaned<T extends Request> {
  readonly request: T;
  /** What was left out, for people, such as "header `Cookie`". */
  readonly leftOut: readonly string[];
}

/** `known` are secrets that the request may hold anywhere, such as the flow's webhook key. */
export function withoutCredentials<T extends Request>(request: T, known: readonly string[] = []): Cleaned<T> {
  const { url, headers, query, body, scenario } = request;
  const leftOut: string[] = url === undefined ? [] : ['the URL, which can hold the webhook key'];
  const isSecret = (name: string, values: readonly string[]): boolean =>
    isSecretName(name) || values.some((value) => SECRET_VALUE.test(value) || hasSecretUrl(value));
  const isSecretParameter = (name: string, values: readonly string[]): boolean =>
    isSecret(name, values) || (name === 'code' && values.some((value) => value.length >= 20));
  const found = [
    ...[...headers].flatMap(([name, values]) => (isSecretName(name) ? values : [])),
    ...[...query].flatMap(([name, values]) => (isSecretParameter(name, values) ? values : [])),
  ].map((value) => value.replace(/^(?:Bearer|Basic|Token) /i, ''));
  const secrets = [...known, ...found, ...keysIn(url ?? '')].filter(
    (secret) => secret.length >= MIN_REPEATED_LENGTH && /^[\w.+/=~%-]+$/.test(secret) && /[a-df-z]/i.test(secret),
  );
  const kept = (lists: Lists, kind: string, refuses: typeof isSecret): Lists =>
    new Map(
      [...lists].filter(([name, values]) => {
        const isOut = refuses(name, values) || values.some((value) => secrets.some((secret) => value.includes(secret)));
        if (isOut) leftOut.push(`${kind} ${code(name.toLowerCase())}`);
        return !isOut;
      }),
    );
  const cleaned = {
    ...request,
    url: undefined,
    headers: kept(headers, 'header', isSecret),
    query: kept(query, 'parameter', isSecretParameter),
    scenario: scenario && withoutSecretMembers(scenario, leftOut),
  };
  const text = secrets
    .reduce((rest, secret) => rest?.replaceAll(secret, PLACEHOLDER), body?.text)
    ?.replace(KEY_IN_URL, `$1${PLACEHOLDER}`);
  if (text === body?.text) return { request: cleaned, leftOut };
  leftOut.push(`a credential that the body repeats, which is now ${code(PLACEHOLDER)}`);
  return { request: { ...cleaned, body: bodyOfText(text) }, leftOut };
}

function isSecretName(written: string): boolean {
  const name = written.replace(/(?<=[a-z])(?=[A-Z][a-z])|[_.]/g, '-').toLowerCase();
  return SECRET_PART.test(name) || SECRET_WORD.test(name) || (KEY.test(name) && !PUBLIC_KEY.test(name));
}

/** Proxies repeat the URL in headers. */
function hasSecretUrl(value: string): boolean {
  return (
    value.search(KEY_IN_URL) >= 0 ||
    /:\/\/[^/\s@]+@/.test(value) ||
    [...value.matchAll(/[?&]([\w.-]+)=/g)].some(([, name = '']) => isSecretName(name))
  );
}

/** A key in a known place, a password, and any part of the path that looks random. */
function keysIn(url: string): string[] {
  const path = url.replace(/^\w+:\/\/[^/]*/, '').split('/');
  return [
    ...[...url.matchAll(KEY_IN_URL)].map(([, , key = '']) => key),
    /^\w+:\/\/[^/:@]*:([^/@]*)@/.exec(url)?.[1] ?? '',
    ...path.filter((part) => part.length >= 20 && /\d/.test(part) && !part.includes('.')),
  ];
}

/** Of an execution's inputs and trigger variables. What they hold is data, like a body, and so is a message's `key`. */
function withoutSecretMembers(scenario: ValueMap, leftOut: string[]): ValueMap {
  const clean = (members: ValueMap, path: string): ValueMap =>
    new Map(
      [...members].flatMap(([name, value]): [string, Value][] => {
        const isEncrypted = value instanceof Map && value.get('type') === 'io.kestra.datatype:aes_encrypted';
        if (isEncrypted || (name !== 'key' && isSecretName(name))) {
          leftOut.push(code(path + name));
          return [];
        }
        const isOfKestra = /^(?:inputs|trigger(?:\.variables(?:\.headers|\.parameters)?)?)$/.test(path + name);
        return [[name, isOfKestra && value instanceof Map ? clean(value, `${path}${name}.`) : value]];
      }),
    );
  return clean(scenario, '');
}
