import type { FlowTypes } from '../flow/types/flowTypes';
import type { Read } from '../flow/types/reads';
import { ancestorsOf } from '../jsonata/ast';
import { pathOf } from '../pebble/ast';
import { within } from '../shape/combine';
import { NOWHERE, type Worlds } from '../shape/worlds';
import { covers } from '../text/span';
import type { Rule } from './rule';
import { faultIn } from './support/evidence';
import { logTask } from './support/examples';
import { fallbackFor, quote, soundReads } from './support/typed';

export const possiblyAbsent: Rule = {
  name: 'possibly-absent',
  severity: 'warning',
  explanation: `Pebble fails on a key that is not there, and some fixtures lack this one. A null counts as lacking, because Kestra drops
null members from a webhook's body and from a transform's result. Fixtures that the flow has rejected by then do not count.`,
  example: logTask('"{{ trigger.body.coupon }}"'),
  payloads: [
    { id: 1, coupon: 'SPRING' },
    { id: 2, coupon: null },
  ],
  *check({ types }) {
    for (const read of soundReads(types)) {
      const { place, scalar, holder, field } = read;
      if (place.language !== 'pebble' || read.isGuarded || !holder.object?.field(read.key)) continue;
      const { expression, typed } = place;
      // Whether a task has run is a matter for `conditional-output`.
      if (pathOf(expression)?.length === 2 && pathOf(expression)?.[0] === 'outputs') continue;
      const fault = faultIn(
        within(field, typed.scopes.get(expression)?.live ?? NOWHERE),
        ['absent'],
        types,
        probablyRejected(read, types),
      );
      if (!fault || readsUnknownField(read, types)) continue;
      yield {
        span: scalar.toFile(read.span),
        message: `${quote(scalar, expression)} is ${fault.phrase.replace('absent', 'missing or null')}, and Pebble then fails.`,
        related: fault.related,
        fixes: [fallbackFor(expression, typed.site)],
      };
    }
  },
};

/**
 * A validation can be beyond the checker, so that it cannot tell which payloads are rejected. If the flow tests for
 * this very field, those that lack it are taken to be.
 */
function probablyRejected({ field }: Read, types: FlowTypes): Worlds {
  const undecided = types.mayBeRejected & ~types.rejected;
  if (!undecided || !field.builders) return types.samples.meantToFail;
  const isTested =
    !field.origins ||
    soundReads(types).some(
      (other) => other.isGuarded && other.field.origins?.some((origin) => field.origins?.includes(origin)),
    );
  return types.samples.meantToFail | (isTested && (field.origins || types.samples.declared) ? undecided : NOWHERE);
}

/** Whether the key's value is built from a field that no fixture has. That has a diagnostic of its own. */
function readsUnknownField({ field }: Read, types: FlowTypes): boolean {
  return soundReads(types).some(({ place, holder: { object }, key, isGuarded }) => {
    if (place.language !== 'jsonata' || !object || object.rest || object.field(key) || isGuarded) return false;
    const pairs = ancestorsOf(place.node).flatMap((node) => ('pairs' in node ? node.pairs : []));
    return pairs.some(
      (pair) => covers(pair.value, place.node) && field.builders?.some((builder) => builder.key === pair.key),
    );
  });
}
