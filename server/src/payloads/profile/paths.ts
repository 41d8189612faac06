/** Paths to fields, and their text: `order.line_items[].sku`, `prices.*.amount`, `labels["app.kubernetes.io/name"]`. */
import type { FieldProfile } from './profile';

export const ITEMS = 0;
export const ENTRIES = 1;

/** A key, any item of a list, or any entry of a map. */
export type Step = string | typeof ITEMS | typeof ENTRIES;
export type FieldPath = readonly Step[];

const BARE_KEY = /^(?!\*$|\s)[^.[\]"\p{Cc}]+(?<!\s)$/u;
const STEP =
  /\[\]|\[("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4}|[\x7f-\x9f])*")\]|(?:^(?!\.)|(?!^)\.)([^.[\]"]+)/uy;

/** The payload itself is the empty text. */
export function printPath(path: FieldPath): string {
  return path
    .map((step, index) => {
      if (step === ITEMS) return '[]';
      if (step !== ENTRIES && !BARE_KEY.test(step)) return `[${JSON.stringify(step)}]`;
      return (index > 0 ? '.' : '') + (step === ENTRIES ? '*' : step);
    })
    .join('');
}

export function parsePath(text: string): FieldPath | undefined {
  const path: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const match = STEP.exec(text);
    if (!match) return undefined;
    const [, quoted, bare] = match;
    path.push(quoted ? (JSON.parse(quoted) as string) : bare === '*' ? ENTRIES : (bare ?? ITEMS));
  }
  return path;
}

export function childAt(field: FieldProfile | undefined, step: Step): FieldProfile | undefined {
  return step === ITEMS ? field?.items : step === ENTRIES ? field?.entries : field?.fields?.get(step);
}

export function fieldAt(payload: FieldProfile, path: FieldPath): FieldProfile | undefined {
  return path.reduce<FieldProfile | undefined>(childAt, payload);
}

export function childrenOf({ fields, items, entries }: FieldProfile): [Step, FieldProfile][] {
  const children: [Step, FieldProfile][] = fields ? [...fields] : [];
  if (entries) children.push([ENTRIES, entries]);
  if (items) children.push([ITEMS, items]);
  return children;
}

export interface PlacedField {
  readonly path: FieldPath;
  readonly field: FieldProfile;
  readonly parent: FieldProfile;
}

/** All that is below a place, each before what it holds. */
export function* fieldsOf(parent: FieldProfile, above: FieldPath = []): Generator<PlacedField> {
  for (const [step, field] of childrenOf(parent)) {
    const path = [...above, step];
    yield { path, field, parent };
    if (field.fields ?? field.items) yield* fieldsOf(field, path);
  }
}

/** Whether one payload can have it many times. */
export function isRepeated(path: FieldPath): boolean {
  return path.some((step) => typeof step !== 'string');
}

/** An order of names that is the same on every machine. */
export function byKey([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
