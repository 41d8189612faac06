let collator: Intl.Collator | undefined;

/** As people order names: `2.json` is before `10.json`. */
export function byName(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}
