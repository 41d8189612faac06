import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFixture } from '../../server/src/payloads/fixture';
import { SampleCollector } from '../../server/src/payloads/samples';
import { printType } from '../../server/src/shape/describe';
import { worldOf } from '../../server/src/shape/worlds';
import { belongs } from '../support/shapes';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, 'x', '', true, null),
    fc.record({ a: tie('value'), b: tie('value') }, { requiredKeys: [], noNullPrototype: true }),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
}));
const change = fc.tuple(
  fc.constantFrom('a.json', 'b.json', 'c.json'),
  fc.option(fc.record({ a: value }), { nil: undefined }),
);
const set = (collector, path, payload) =>
  collector.set(path, readFixture({ own: { path, text: JSON.stringify(payload), line: 0 } }));
/** Keys are in the order in which they were first seen. */
const lettersOf = ({ samples }) => [...printType(samples.payload, 5).replaceAll(', ', '')].sort().join('');

test('to change fixtures one by one gives the shape of those that are left', () => {
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 8 }), (changes) => {
      const [updated, fresh, left] = [new SampleCollector(), new SampleCollector(), new Map()];
      for (const [name, payload] of changes) {
        if (payload) set(updated, name, payload);
        else updated.delete(name);
        left.set(name, payload);
        lettersOf(updated);
      }
      for (const [name, payload] of left) if (payload) set(fresh, name, payload);
      expect(lettersOf(updated)).toBe(lettersOf(fresh));
      const { sources, payload } = updated.samples;
      for (const [index, source] of sources.entries())
        if (source) expect(belongs(left.get(source.name), payload, worldOf(index))).toBe(true);
    }),
  );
});
