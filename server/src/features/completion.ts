import type { FlowTypes } from '../flow/types/flowTypes';
import type { Read } from '../flow/types/reads';
import type { Node } from '../jsonata/ast';
import { BUILTINS } from '../jsonata/builtins';
import { parseEmbedded } from '../jsonata/embedded';
import { inferTypes } from '../jsonata/types/infer';
import { pathOf, type KestraVersion } from '../pebble/ast';
import { CONTEXT_VARIABLES, LIBRARY, type Invoking } from '../pebble/library';
import { describeBuiltin } from '../pebble/library/about';
import { parseTemplate } from '../pebble/parse';
import { inferTemplate } from '../pebble/types/infer';
import { followsDot, respelled } from '../rules/support/keys';
import type { TypedTransform } from '../rules/support/typed';
import { fieldOf } from '../shape/combine';
import { printType } from '../shape/describe';
import type { Shape } from '../shape/shape';
import { witnesses } from '../shape/worlds';
import { encode } from '../text/scalarEdits';
import { applyEdits, holds, insert, replace, span, type Edit } from '../text/span';
import { cursorAt, readAt, type Cursor } from './cursor';
import { presenceOf, sampleOf } from './presence';

export interface Completion {
  readonly label: string;
  readonly kind: 'field' | 'variable' | 'function';
  /** Its type, or how it is called. */
  readonly detail: string;
  readonly note: string;
  /** It ends at the cursor. */
  readonly edit: Edit;
  /** What the text under the edit is matched against. */
  readonly filterText: string;
}

type Offer = Omit<Completion, 'filterText'>;

/** Typed at the cursor, so that there is a name to find there. */
const STAND_IN = 'x';

/** The best first. With `besideKestra`, what Kestra's own extension completes is left out. */
export function completionsAt(types: FlowTypes, offset: number, besideKestra = false): Completion[] {
  const found = cursorAt(types, offset);
  if (!found) return [];
  const { scalar } = found;
  // Once a key is begun there is a name already, and its types are at hand.
  const isInKey = /\w/.test(scalar.file.charAt(offset - 1)) && (readAt(found)?.span.start ?? Infinity) < found.at;
  const cursor = isInKey ? found : withStandIn(found, offset, types.flow.version);
  const offers = cursor.language === 'jsonata' ? inJsonata(cursor, types) : inPebble(cursor, types, besideKestra);
  return offers.map((offer) => {
    const start = offset - encode(scalar, cursor.scalar.value.slice(offer.edit.start, cursor.at)).length;
    const lead = /^[.`]/.exec(scalar.file.slice(start, offset))?.[0] ?? '';
    return {
      ...offer,
      edit: replace(span(start, offset), encode(scalar, offer.edit.text)),
      filterText: lead + offer.label,
    };
  });
}

/** The scalar with the stand-in typed into it, parsed and typed apart from the rest of the flow. */
function withStandIn(cursor: Cursor, offset: number, version: KestraVersion): Cursor {
  const { file, value: before } = cursor.scalar;
  const isAfterLostSpace = /\s/.test(file.charAt(offset - 1)) && /\S/.test(before.charAt(cursor.at - 1));
  const gap = isAfterLostSpace ? ' ' : '';
  const value = applyEdits(before, [insert(cursor.at, gap + STAND_IN)]);
  // Only its text and style are read. Its map to the file does not hold for the new text.
  const scalar = Object.create(cursor.scalar, { value: { value } }) as Cursor['scalar'];
  const at = cursor.at + gap.length;
  if (cursor.language === 'pebble') {
    const { site, state } = cursor.typed;
    const template = parseTemplate(value, version);
    const { types, scopes, guarded, jq } = inferTemplate(template, state);
    return { ...cursor, scalar, at, typed: { types, scopes, guarded, jq, state, site: { ...site, scalar, template } } };
  }
  const { task, typing } = cursor.transform;
  const parsed = parseEmbedded(value, version);
  return {
    ...cursor,
    scalar,
    at,
    transform: { ...parsed, task, scalar, typing: inferTypes(parsed.tree, typing.input, task.id) },
  };
}

function inJsonata(cursor: Cursor & { language: 'jsonata' }, types: FlowTypes): Offer[] {
  const read = readAt(cursor);
  const node = cursor.transform.tree.nodes.find((one) => one.kind === 'variable' && holds(one, cursor.at));
  if (!read)
    return node && cursor.transform.scopes.references.some((one) => one === node)
      ? variables(node, cursor.transform)
      : [];
  // Where a name can start an expression, so can a variable.
  const { value } = cursor.scalar;
  const isFirst = !/[`"']/.test(value.charAt(read.span.start - 1)) && !followsDot(value, read.span.start);
  return [
    ...fields(read, types),
    ...(isFirst && read.place.language === 'jsonata' ? variables(read.place.node, cursor.transform) : []),
  ];
}

function variables(node: Node, { scopes, typing }: TypedTransform): Offer[] {
  const bound = new Map(
    scopes
      .bindingsVisibleFrom(node)
      .toReversed()
      .map((binding) => [binding.name, typing.typeOf(binding)]),
  );
  const offer = (name: string, kind: Offer['kind'], detail: string, note: string): Offer => ({
    label: `$${name}`,
    kind,
    detail,
    note,
    edit: replace(node, `$${name}`),
  });
  return [
    ...[...bound].map(([name, type]) =>
      offer(name, type?.function ? 'function' : 'variable', type ? printType(type, 0) : '', ''),
    ),
    offer('$', 'variable', printType(typing.input, 0), 'The whole input.'),
    ...[...BUILTINS.values()]
      .filter(({ name }) => !bound.has(name))
      .map(({ name, usage, about }) => offer(name, 'function', usage, about)),
  ];
}

function inPebble(cursor: Cursor & { language: 'pebble' }, types: FlowTypes, besideKestra: boolean): Offer[] {
  const { typed, at } = cursor;
  const read = readAt(cursor);
  if (read) {
    const path = read.place.language === 'pebble' ? pathOf(read.place.expression) : undefined;
    const isTheirs =
      path &&
      path[0] !== 'trigger' &&
      CONTEXT_VARIABLES.has(path[0] ?? '') &&
      path.length <= (path[0] === 'outputs' ? 3 : 2);
    return besideKestra && isTheirs ? [] : fields(read, types);
  }
  const builtins = (kind: Invoking['kind'], start: number): Offer[] =>
    [...LIBRARY[kind]].flatMap(([name, { only = types.flow.version }]) => {
      const { usage = '', about = '' } = describeBuiltin(kind, name) ?? {};
      return only === types.flow.version && !besideKestra
        ? [{ label: name, kind: 'function', detail: usage, note: about, edit: insert(start, name) }]
        : [];
    });
  for (const expression of typed.site.template.expressions) {
    if (expression.kind === 'variable' && holds(expression, at)) {
      const { object } = typed.scopes.get(expression)?.variables ?? {};
      const names = (object?.keys() ?? [])
        .filter((name) => !besideKestra || !CONTEXT_VARIABLES.has(name))
        .map((name): Offer => ({
          label: name,
          kind: 'variable',
          detail: '',
          note: '',
          edit: insert(expression.start, name),
        }));
      return [...names, ...builtins('call', expression.start)];
    }
    if (
      (expression.kind === 'filter' || expression.kind === 'test' || expression.kind === 'call') &&
      holds(expression.name, at)
    )
      return builtins(expression.kind, expression.name.start);
  }
  return [];
}

function fields(read: Read, types: FlowTypes): Offer[] {
  const { object } = read.holder;
  if (!object) return [];
  const judged = witnesses(object.worlds);
  return object.keys().flatMap((key) => {
    const field: Shape = fieldOf(object, key);
    const detail = printType(field, 0, judged);
    // The payloads that have it do not come here.
    if (detail === 'absent' && field.origins) return [];
    const sample = sampleOf(field);
    const note = [...presenceOf(field, types), ...(sample === undefined ? [] : [`e.g. ${sample}`])].join(', ');
    return [{ label: key, kind: 'field', detail, note, edit: respelled(read, key) }];
  });
}
