import { child } from '../flow/yaml';
import { describeViolation } from '../payloads/exports/validate';
import { locateSteps } from '../payloads/locate';
import { SCHEMA_FILE } from '../payloads/samples';
import { sourcesOf } from '../shape/worlds';
import { count } from '../text/words';
import type { Rule } from './rule';
import { transformTask } from './support/examples';

const MAX_RELATED = 10;

export const schemaViolation: Rule = {
  name: 'schema-violation',
  severity: 'warning',
  explanation: `A fixture's payload breaks \`_schema.json\`. Either the schema is wrong about what the sender sends, or the fixture is. Fixtures
that the flow rejects, or that are meant to fail, may break it. A schema that cannot be used to validate is a note, and still types the flow.`,
  example: transformTask('{ "id": id }'),
  payloads: [{ id: 'A-1' }],
  schema: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
  *check({ flow, types: { samples, rejected } }) {
    const span = child(flow.node, 'id') ?? flow.node;
    const broken = sourcesOf(samples.invalid & ~rejected).flatMap((index) => samples.sources[index] ?? []);
    const [first] = broken;
    const [violation] = first?.violations ?? [];
    if (samples.schemaFault !== undefined) {
      const message = `The fixtures are not checked against ${SCHEMA_FILE}: ${samples.schemaFault}.`;
      yield { span, severity: 'info', message };
    }
    if (!first || !violation) return;
    const others =
      broken.length > 1 ? ` So ${broken.length > 2 ? 'do' : 'does'} ${count(broken.length - 1, 'other')}.` : '';
    const all = broken
      .slice(0, MAX_RELATED)
      .flatMap((source) => (source.violations ?? []).map((one) => ({ source, one })));
    yield {
      span,
      message: `${first.name} breaks ${SCHEMA_FILE}: ${describeViolation(violation)}.${others}`,
      related: all.slice(0, MAX_RELATED).flatMap(({ source, one }) => {
        const place = locateSteps(source, one.steps);
        return place ? [{ place, message: `Here ${describeViolation(one)}.` }] : [];
      }),
    };
  },
};
