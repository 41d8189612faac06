import { without } from '../shape/combine';
import { seen } from '../shape/worlds';
import { code, listed } from '../text/words';
import type { Rule } from './rule';
import { relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { soundReads } from './support/typed';

export const eventSpecificField: Rule = {
  name: 'event-specific-field',
  severity: 'warning',
  explanation: `Some event types have this field and others never do, and this place is reached with both. Test the event type first,
in the expression or in an \`If\`, a \`Switch\` or the trigger's condition, or test for the field. The event type of a fixture comes
from a header, a field such as \`type\`, or its subfolder.`,
  example: transformTask('{ "reason": data.failure_code }'),
  payloads: [
    { type: 'charge.failed', data: { id: 1, failure_code: 'declined' } },
    { type: 'charge.succeeded', data: { id: 2 } },
  ],
  explains: ['possibly-absent', 'absent-or-null', 'vanishing-value'],
  *check({ types }) {
    const { events } = types.samples;
    if (events.size < 2) return;
    const reported = new Set<string>();
    for (const { holder, field, isGuarded, key, scalar, span, place } of soundReads(types)) {
      const judged = seen(holder.object?.worlds ?? 0n) & ~types.rejected;
      if (isGuarded || !field.absent || !judged || !holder.object?.field(key) || holder.object.basis === 'fixed')
        continue;
      // Null is a value that was sent, although Kestra drops it.
      const sent = (field.origins ?? []).reduce(
        (worlds, origin) => worlds | origin.all.worlds,
        without(field, 'absent').worlds,
      );
      const having = [...events].filter(([, worlds]) => worlds & sent);
      const lacking = [...events].filter(([, worlds]) => worlds & judged && !(worlds & sent));
      if (having.length === 0 || lacking.length === 0) continue;
      // Once is enough for a field that an expression reads many times.
      const id = [scalar.outer.start, field.origins?.[0]?.path ?? key].join();
      if (reported.has(id)) continue;
      reported.add(id);
      const effect =
        place.language === 'pebble' ? 'the template fails' : place.language === 'jq' ? 'it is null' : 'it is nothing';
      yield {
        span: scalar.toFile(span),
        message: `Only ${named(having)} payloads have ${code(key)}. For ${named(lacking)}, ${effect}.`,
        related: relatedTo(
          holder,
          undefined,
          judged & (lacking[0]?.[1] ?? 0n),
          types,
          `This payload has no ${code(key)}.`,
        ).slice(0, 1),
      };
    }
  },
};

function named(events: readonly (readonly [string, unknown])[]): string {
  return listed(events.map(([name]) => code(name)).sort());
}
