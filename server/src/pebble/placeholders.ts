/** What a run prints in place of a value that only the server knows, such as `<secret:SLACK_URL>`. */
import { tryReadJson } from '../data/readJson';
import type { Value } from '../data/value';
import { code } from '../text/words';
import { NotSimulated, OpenMap } from './errors';

/** Where a fixture gives each kind. */
const SOURCES = {
  secret: 'secrets',
  env: 'server.envs',
  global: 'server.globals',
  kestra: 'server.kestra',
  label: 'server.labels',
};
export type PlaceholderKind = keyof typeof SOURCES;

/** A SOAP message has elements such as `<env:Body>`, which are none. */
const PLACEHOLDER = new RegExp(`<(?!env:[A-Z][a-z])(?:${Object.keys(SOURCES).join('|')}):[^>]*>`, 'g');

export function placeholder(kind: PlaceholderKind, key: string): string {
  return `<${kind}:${key}>`;
}

export function holdsPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

export function placeholdersIn(value: Value): string[] {
  return (typeof value === 'string' && value.match(PLACEHOLDER)) || [];
}

export function withPlaceholdersAs(filling: string, text: string): string {
  return text.replace(PLACEHOLDER, filling);
}

/** Of all these values, only a global can be a map. */
export function memberOfPlaceholder(value: Value, key: string): string | undefined {
  return typeof value === 'string' && /^<global:[^>]*>$/.test(value) ? `${value.slice(0, -1)}.${key}>` : undefined;
}

/** A map of which the server may have more keys. A null member is one that it does not have. */
export class ServerMap extends OpenMap {
  constructor(
    known: ReadonlyMap<string, Value>,
    readonly kind: PlaceholderKind,
    readonly prefix = '',
    mayHave: (key: string) => boolean = () => true,
  ) {
    super(
      [...known].filter(([, value]) => value !== null),
      (key) => (key === undefined || known.has(key) || !mayHave(key) ? undefined : placeholder(kind, prefix + key)),
    );
  }

  get caveat(): string {
    return `The server may have more in ${code(SOURCES[this.kind].replace('server.', ''))} than is shown here.`;
  }
}

function remedyFor(name: string): string {
  const kind = name.slice(1, name.indexOf(':')) as PlaceholderKind;
  return `Give it a made-up value under ${code(SOURCES[kind])} in the fixture.`;
}

/** Ends the run if one of these is a placeholder: what fails with it may work with the real value. */
export function requireKnown([name]: readonly string[]): void {
  if (name !== undefined)
    throw new NotSimulated(`It needs the value of ${code(name)}, which only the server knows. ${remedyFor(name)}`);
}

/** For text that is not JSON. Ends the run if that is only for want of the real values. */
export function requireKnownJson(text: string): void {
  if (holdsPlaceholder(text) && tryReadJson(withPlaceholdersAs('0', text), { ignoreRest: true }) !== undefined)
    requireKnown(placeholdersIn(text));
}

export function caveatsOn(names: readonly string[]): string[] {
  return names.map(
    (name) => `${code(name)} is taken as it is written here, so Kestra's result may differ. ${remedyFor(name)}`,
  );
}

/**
 * The caveats for a test or a choice that is made on these. A secret is surely text and has its placeholder for a
 * value, which a fixture's header can match. Of the others nothing is known, so they end the run.
 */
export function decidingOn(names: readonly string[]): string[] {
  requireKnown(names.filter((name) => !name.startsWith('<secret:')));
  return caveatsOn(names);
}
