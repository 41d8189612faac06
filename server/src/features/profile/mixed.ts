/** Fields that look optional only because event types are mixed. */
import { childrenOf, printPath, type FieldPath, type Step } from '../../payloads/profile/paths';
import type { FieldProfile, Profile } from '../../payloads/profile/profile';
import { code, listed } from '../../text/words';
import { printShare } from './rows';

const MAX_FIELDS = 2000;

/** The fields that the same event types have. */
export interface MixedFields {
  readonly always: readonly string[];
  readonly sometimes: readonly string[];
  readonly never: readonly string[];
  /** With their presence if all event types were pooled. */
  readonly fields: { readonly name: string; readonly present: number; readonly of: number }[];
}

type Holders = readonly (readonly [event: string, field: FieldProfile])[];

/** Each field is always in some event type that it is not always in another. Those of the most payloads are first. */
export function mixedFieldsOf({ events }: Profile): MixedFields[] {
  const groups = new Map<string, MixedFields>();
  let found = 0;
  const visit = (holders: Holders, above: FieldPath): void => {
    if (holders.length < 2) return;
    const children = new Map<Step, [string, FieldProfile][]>();
    for (const [event, holder] of holders)
      for (const [step, field] of childrenOf(holder))
        if (!children.get(step)?.push([event, field])) children.set(step, [[event, field]]);
    const objects = holders.filter(([, { types }]) => types.object);
    const of = objects.reduce((sum, [, { types }]) => sum + (types.object ?? 0), 0);
    for (const [step, having] of children) {
      const present = having.reduce((sum, [, field]) => sum + field.present, 0);
      const always = having.filter(([, field]) => field.present === field.of).map(([event]) => event);
      if (typeof step === 'string' && always.length > 0 && present < of && found++ < MAX_FIELDS) {
        const sometimes = having.filter(([, field]) => field.present < field.of).map(([event]) => event);
        const never = objects.filter(([, { fields }]) => !fields?.has(step)).map(([event]) => event);
        const key = JSON.stringify([always, sometimes, never]);
        const group = groups.get(key) ?? { always, sometimes, never, fields: [] };
        groups.set(key, group);
        group.fields.push({ name: printPath([...above, step]), present, of });
      }
      if (having.some(([, { fields, items }]) => fields ?? items)) visit(having, [...above, step]);
    }
  };
  visit(
    [...events].map(([name, { payload }]) => [name, payload]),
    [],
  );
  const weightOf = ({ fields }: MixedFields): number => fields[0]?.present ?? 0;
  return [...groups.values()].sort((a, b) => weightOf(b) - weightOf(a));
}

/** Such as "`note` looks optional (60% of all), but is always in `a` and never in `b`." */
export function describeMixed({ always, sometimes, never, fields }: MixedFields): string {
  const names = (all: readonly string[], most = 3): string => listed(all.map(code), most);
  const [first = { present: 0, of: 1 }] = fields;
  const shares = new Set(fields.map(({ present, of }) => printShare(present, of)));
  const pooled = shares.size === 1 ? ` (${printShare(first.present, first.of)} when pooled)` : '';
  const parts = [
    `always in ${names(always)}`,
    ...(sometimes.length > 0 ? [`sometimes in ${names(sometimes)}`] : []),
    ...(never.length > 0 ? [`never in ${names(never)}`] : []),
  ];
  const subject = names(
    fields.map(({ name }) => name),
    6,
  );
  return `${subject} ${fields.length === 1 ? 'looks' : 'look'} optional${pooled}, but ${fields.length === 1 ? 'is' : 'are'} ${parts.join('; ')}.`;
}
