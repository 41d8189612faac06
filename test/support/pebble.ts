import { seededRandom } from '../../server/src/data/random';
import { readJson } from '../../server/src/data/readJson';
import { NotSimulated, PebbleError } from '../../server/src/pebble/errors';
import { parseTemplate } from '../../server/src/pebble/parse';
import { render } from '../../server/src/pebble/render';

export const VERSIONS = ['1.3', '2.0'] as const;

export async function renderWith(source, version, variables, seed = 1) {
  const environment = {
    version,
    variables: typeof variables === 'string' ? readJson(variables) : variables,
    now: new Date('2025-01-02T03:04:05Z'),
    random: seededRandom(seed),
    files: undefined,
    secret: (key) => `<secret:${key}>`,
    kv: () => null,
  };
  return (await render(parseTemplate(source, version), environment)).text;
}

/** The text, `null` if the template fails, or `undefined` if it is not simulated. */
export async function outcomeOf(source, version, variables) {
  try {
    return await renderWith(source, version, variables);
  } catch (error) {
    if (error instanceof PebbleError) return null;
    if (error instanceof NotSimulated) return undefined;
    throw new Error(`${source} crashed`, { cause: error });
  }
}
