/** What the fixtures show about a field, in words. */
import { summarize } from '../data/print';
import type { FlowTypes } from '../flow/types/flowTypes';
import { presenceByEvent } from '../payloads/presence';
import { printBound, type Verdict } from '../payloads/profile/verdict';
import { PROFILE_FILE } from '../payloads/stored/format';
import { howOften } from '../rules/support/evidence';
import { constantOf } from '../shape/compare';
import { describeKinds } from '../shape/describe';
import { kindsOf, worldsOfKind, type Shape } from '../shape/shape';
import { seen, sizeOf } from '../shape/worlds';
import { count, number } from '../text/words';

const MAX_EVENTS = 6;
const LABELS: Record<Verdict, string> = { required: 'Required', unproven: 'Unproven', optional: 'Optional' };

/** Such as "absent in 2 of 6 fixtures", with one phrase for each kind of value if there are several. */
export function presenceOf(field: Shape, types: FlowTypes): string[] {
  const judged = seen(field.worlds & ~field.unknown & ~types.samples.duplicates);
  if (!judged) return [];
  const kinds = kindsOf(field, judged);
  const rarest = kinds.length === 2 && kinds[1] === 'absent' ? kinds.slice(1) : kinds;
  return rarest.map((kind) => {
    const often = howOften(field, [kind], worldsOfKind(field, kind) & judged, judged, types);
    return (kinds.length === 1 && kind !== 'absent' ? 'present' : describeKinds([kind])) + often;
  });
}

/** What the profile says of the field that a value is a copy of, for each event type that gets here. */
export function verdictsOf(field: Shape, { samples }: FlowTypes): string[] {
  const all = presenceByEvent(field.origins ?? [], samples).filter(({ worlds }) => worlds & field.worlds);
  const lines = all.slice(0, MAX_EVENTS).map(({ event, present, of, nulls, verdict, counted, worlds }) => {
    const duplicates = counted & samples.pooled ? 0 : sizeOf(worlds & samples.duplicates);
    const facts = [
      verdict === 'optional'
        ? `absent in ${number(of - present)} of ${number(of)}`
        : `never absent in ${number(of)}, so at most ${printBound(of)} lack it, with 95% confidence`,
      ...(nulls > 0 ? [`null in ${number(nulls)}`] : []),
      ...(duplicates > 0 ? [`${count(duplicates, 'duplicate')} left out`] : []),
    ];
    const where = [
      ...(event !== undefined && samples.events.size > 1 ? [` in ${event}`] : []),
      ...(counted & samples.pooled ? [` by ${PROFILE_FILE}`] : []),
    ];
    return `${present === 0 ? 'Never' : LABELS[verdict]}${where.join('')}: ${facts.join('; ')}`;
  });
  return all.length > MAX_EVENTS ? [...lines, `And ${count(all.length - MAX_EVENTS, 'more event type')}`] : lines;
}

export function sampleOf(field: Shape): string | undefined {
  const value = constantOf(field)?.value ?? field.origins?.find(({ sample }) => sample)?.sample?.value;
  return value === undefined ? undefined : summarize(value, 40);
}
