/** Types the part of a jq program that is a pipe of paths and a few functions. The rest is unknown. */
import { changed, fieldOf, itemOf, union, valuesOf, within, without, withoutNullMembers } from '../../shape/combine';
import { absentIn, anyNumberOf, listIn, literalIn, numberIn, stringIn, unknownIn } from '../../shape/make';
import { NEVER, type Sequence, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { span, type Span } from '../../text/span';

/** A key that a jq path reads. */
export interface JqRead {
  /** In the program. */
  readonly span: Span;
  readonly key: string;
  readonly holder: Shape;
  /** Whether `?` or `//` allows for its absence. */
  readonly isGuarded: boolean;
}

export interface JqTyping {
  readonly results: Sequence;
  readonly reads: readonly JqRead[];
}

const STEP =
  /\s*(?:\.([A-Za-z_]\w*)|\.?\[?"([^"\\]*)"\]?|\.?\[(-?\d*)\]|(length|keys|first|last|tostring|tonumber|not)\b|\.(?![.\w"[])|\|(?!=))\??/y;

export function inferJq(program: string, input: Shape): JqTyping {
  const live = input.worlds;
  const reads: JqRead[] = [];
  let value = withoutNullMembers(input);
  let isOne = true;
  let offset = 0;
  for (let step; offset < program.trimEnd().length; offset += step[0].length) {
    STEP.lastIndex = offset;
    step = STEP.exec(program);
    const isString = step?.[2] !== undefined && step[0].trimStart().startsWith('"');
    if (!step || isString) break;
    const [text, name, quoted, index, builtin] = step;
    const key = name ?? quoted;
    if (key !== undefined) {
      const start = offset + text.indexOf(key);
      const field = union(
        value.object ? fieldOf(value.object, key) : NEVER,
        unknownIn(value.unknown),
        absentIn(value.null),
      );
      reads.push({
        span: span(start, start + key.length),
        key,
        holder: value,
        isGuarded: text.endsWith('?') || program.includes('//'),
      });
      // A key that is not there is null to jq.
      value = union(
        changed(field, { absent: NOWHERE, null: field.null | field.absent }),
        unknownIn(without(value, 'object', 'null').worlds),
      );
    } else if (index === '') {
      value = union(
        value.array ? itemOf(value.array) : NEVER,
        value.object ? valuesOf(value.object) : NEVER,
        unknownIn(value.unknown),
      );
      isOne = false;
    } else if (index !== undefined || builtin === 'first' || builtin === 'last') {
      const { array } = value;
      const lacking =
        (array?.none ?? NOWHERE) | (Math.abs(Number(index ?? 0)) > 0 && index !== '-1' ? value.worlds : NOWHERE);
      value = union(
        array ? itemOf(array) : NEVER,
        literalIn(lacking | value.null, null),
        unknownIn(without(value, 'array', 'null').worlds),
      );
    } else if (builtin !== undefined) {
      const { worlds } = value;
      value =
        builtin === 'keys'
          ? listIn(worlds, unknownIn(worlds))
          : builtin === 'tostring'
            ? stringIn(worlds)
            : builtin === 'not'
              ? unknownIn(worlds)
              : numberIn(worlds);
    }
  }
  const isWhole = offset >= program.trimEnd().length;
  if (!isWhole) return { results: anyNumberOf(live, unknownIn(live)), reads };
  return {
    results: isOne ? { none: NOWHERE, one: live, many: NOWHERE, item: within(value, live) } : anyNumberOf(live, value),
    reads,
  };
}
