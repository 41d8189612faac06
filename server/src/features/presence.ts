/** What the fixtures show about a field, in words. */
import { summarize } from '../data/print';
import type { FlowTypes } from '../flow/types/flowTypes';
import { howOften } from '../rules/support/evidence';
import { constantOf } from '../shape/compare';
import { describeKinds } from '../shape/describe';
import { kindsOf, worldsOfKind, type Shape } from '../shape/shape';
import { seen } from '../shape/worlds';

/** Such as "absent in 2 of 6 fixtures", with one phrase for each kind of value if there are several. */
export function presenceOf(field: Shape, types: FlowTypes): string[] {
  const judged = seen(field.worlds & ~field.unknown);
  if (!judged) return [];
  const kinds = kindsOf(field, judged);
  const rarest = kinds.length === 2 && kinds[1] === 'absent' ? kinds.slice(1) : kinds;
  return rarest.map((kind) => {
    const often = howOften(field, [kind], worldsOfKind(field, kind) & judged, judged, types);
    return (kinds.length === 1 && kind !== 'absent' ? 'present' : describeKinds([kind])) + often;
  });
}

export function sampleOf(field: Shape): string | undefined {
  const value = constantOf(field)?.value ?? field.origins?.find(({ sample }) => sample)?.sample?.value;
  return value === undefined ? undefined : summarize(value, 40);
}
