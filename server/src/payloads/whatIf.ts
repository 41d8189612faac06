/** Made-up payloads that differ in one field, to see what that field alone does to a flow. */
import { shapeOfObserved } from '../shape/fromObserved';
import { Observed } from '../shape/observed';
import { NEVER } from '../shape/shape';
import { sourcesOf, worldOf, type Worlds } from '../shape/worlds';
import { nameInPayload } from './presence';
import { Samples } from './samples';

export interface Removal {
  /** The sources of one event type. */
  readonly worlds: Worlds;
  /** As `nameInPayload` gives it. */
  readonly name: string;
}

/** Two payloads for each removal. One has every field of its event type and one item in each list; one lacks the field. */
export function samplesWithout(
  removals: readonly Removal[],
  real: Samples,
): { samples: Samples; pairs: { whole: Worlds; lacking: Worlds }[] } {
  const [root] = real.given().origins ?? [];
  const made = new Observed();
  const sources = removals.flatMap(({ worlds, name }, index) => {
    if (root) copy(root, made, worlds, index * 2, undefined);
    if (root) copy(root, made, worlds, index * 2 + 1, name);
    const { event, subfolder } = real.sources[sourcesOf(worlds)[0] ?? 0] ?? {};
    return [name, name].map(() => ({ name, event, subfolder }));
  });
  return {
    samples: new Samples(sources, shapeOfObserved(made), NEVER),
    pairs: removals.map((_, index) => ({ whole: worldOf(index * 2), lacking: worldOf(index * 2 + 1) })),
  };
}

/** It may be any value that was seen, but null or empty only if it was never anything else. */
function copy(from: Observed, to: Observed, among: Worlds, source: number, without: string | undefined): void {
  const has = (what: Parameters<Observed['worldsOf']>[0]): boolean => (from.worldsOf(what) & among) !== 0n;
  to.all.add(source);
  const literals = [...from.literals].filter(([, { worlds }]) => worlds & among).map(([literal]) => literal);
  const filled = literals.filter((literal) => literal !== '');
  for (const literal of filled.length > 0 || has('otherString') ? filled : literals) to.addScalar(literal, source);
  for (const [kind, other] of [
    ['string', 'otherString'],
    ['number', 'otherNumber'],
  ] as const)
    if (has(other)) for (const what of [kind, other]) to.count(what, source);
  for (const what of ['true', 'false', 'object', 'otherFields'] as const) if (has(what)) to.count(what, source);
  if (from.item && from.item.all.worlds & among) {
    to.count('one', source);
    copy(from.item, (to.item ??= new Observed(to)), among, source, without);
  } else if (has('none')) to.count('none', source);
  else if (!(['string', 'number', 'true', 'false', 'object'] as const).some(has)) to.count('null', source);
  for (const [key, field] of from.fields) {
    const isKept = field.all.worlds & among && (without === undefined || nameInPayload(field) !== without);
    const place = isKept ? to.placeFor(key) : undefined;
    if (place) copy(field, place, among, source, without);
  }
}
