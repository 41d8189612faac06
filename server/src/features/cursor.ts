import type { FlowTypes, TypedSite } from '../flow/types/flowTypes';
import { jsonataReads, templateReads, type Read } from '../flow/types/reads';
import type { TypedTransform } from '../rules/support/typed';
import type { ScalarText } from '../text/scalar';
import { matchAt, touches, span, type Span } from '../text/span';

/** A place in a scalar that holds JSONata or Pebble. */
export type Cursor = { readonly scalar: ScalarText; /** In the scalar's value. */ readonly at: number } & (
  | { readonly language: 'jsonata'; readonly transform: TypedTransform }
  | { readonly language: 'pebble'; readonly typed: TypedSite }
);

export function cursorAt(types: FlowTypes, offset: number): Cursor | undefined {
  for (const typed of types.templates.values()) {
    const { scalar, template } = typed.site;
    const at = offsetIn(scalar, offset);
    if (at === undefined) continue;
    const isInTag = template.tags.some(
      (tag) => tag.start + 1 < at && (at < tag.end || (at === tag.end && !/[}%#]\}$/.test(scalar.value.slice(0, at)))),
    );
    if (isInTag) return { language: 'pebble', scalar, at, typed };
  }
  for (const [transform, typing] of types.transforms) {
    const { scalar } = transform;
    const at = offsetIn(scalar, offset);
    if (at !== undefined) return { language: 'jsonata', scalar, at, transform: { ...transform, typing } };
  }
  return undefined;
}

/** The key that is read at a cursor. */
export function readAt(cursor: Cursor): Read | undefined {
  const reads =
    cursor.language === 'jsonata'
      ? jsonataReads(cursor.transform, cursor.transform.typing)
      : templateReads(cursor.typed);
  return reads.find((read) => isAt(read.span, cursor));
}

export function isAt(where: Span, { at }: Pick<Cursor, 'at'>): boolean {
  return touches(where, span(at, at));
}

/** YAML leaves spaces at the end out of a value, but that is where one types. */
function offsetIn(scalar: ScalarText, offset: number): number | undefined {
  const { file, body, style, value } = scalar;
  const mayTrail = style === 'plain' || style === 'block';
  const trailing = mayTrail && offset > body.end ? (matchAt(/[ \t]*/y, file, body.end) ?? '').length : 0;
  return trailing > 0 && offset <= body.end + trailing && (style === 'plain' || offset - body.end > scalar.place.indent)
    ? value.length
    : scalar.fromFile(offset);
}
