import { argumentsOf } from '../jsonata/ast';
import { seen } from '../shape/worlds';
import { insert } from '../text/span';
import { fixIn, type Rule } from './rule';
import { inPayloads, relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { nodesOfKind, quote } from './support/typed';

export const zonelessTime: Rule = {
  name: 'zoneless-time',
  severity: 'info',
  explanation: `\`$toMillis\` gets a time with no zone, as WooCommerce sends. Kestra reads it in the zone of the worker that runs the task, so the
result depends on the machine.`,
  example: transformTask('$toMillis(date_modified_gmt)'),
  payloads: [{ date_modified_gmt: '2025-03-01T10:00:00' }],
  *check({ types }) {
    for (const [call, { scalar, typing, scopes }] of nodesOfKind(types, 'call')) {
      const [time, picture] = scopes.builtinOf(call.callee)?.name === 'toMillis' ? argumentsOf(call) : [];
      const value = time && !picture ? typing.typeOf(time) : undefined;
      const zoneless = [...(value?.string?.literals ?? [])].filter(([text]) =>
        /T\d\d:\d\d(?::\d\d(?:\.\d+)?)?$/.test(text),
      );
      const worlds = seen(zoneless.reduce((all, [, where]) => all | where, 0n));
      if (!time || !value?.origins || !worlds) continue;
      yield {
        span: scalar.toFile(time),
        message: `${quote(scalar, time)} has no time zone${inPayloads(worlds, seen(value.worlds), types)}, so Kestra reads it in the zone of its worker.`,
        related: relatedTo(value, ['string'], worlds, types, 'This time has no zone.'),
        fixes: call.args.includes(time) ? [fixIn(scalar, 'Read it as UTC', [insert(time.end, ' & "Z"')])] : [],
      };
    }
  },
};
