import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GrowingMap } from '../../server/src/shape/growingMap';

test('every version holds what a copy would, in the same order', () => {
  const entries = fc.array(fc.tuple(fc.nat(40).map(String), fc.nat()), { maxLength: 6 });
  const steps = fc.array(fc.tuple(fc.nat(3), entries, fc.nat(12)), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(steps, (all) => {
      const versions = [[GrowingMap.EMPTY, new Map(), 0]];
      for (const [back, added, skipped] of all) {
        const [growing, plain] = versions.at(-1 - (back % versions.length));
        versions.push([growing.with(added), new Map([...plain, ...added]), skipped]);
      }
      for (const [growing, plain, skipped] of versions) {
        expect(growing.size).toBe(plain.size);
        expect(growing.keys(skipped).map((key) => [key, growing.get(key)])).toEqual([...plain].slice(skipped));
      }
    }),
  );
});
