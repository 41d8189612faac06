import type { FlowTypes } from '../flow/types/flowTypes';
import type { Read } from '../flow/types/reads';
import type { Node } from '../jsonata/ast';
import { leavesOf } from '../jsonata/types/sequences';
import { pathOf } from '../pebble/ast';
import { SCHEMA_FILE } from '../payloads/samples';
import { PROFILE_FILE } from '../payloads/stored/format';
import { describeKinds } from '../shape/describe';
import { kindsOf, type Objects, type Shape } from '../shape/shape';
import { seen, witnesses } from '../shape/worlds';
import { insert, matchAt, replace, span, type Edit, type Span } from '../text/span';
import { code, nearest } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { isAlways, relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { followsDot, jsonataName, respelled } from './support/keys';
import { quote, soundReads } from './support/typed';

export const unknownField: Rule = {
  name: 'unknown-field',
  severity: 'warning',
  explanation: `No fixture has this field at this place, nor does the schema. JSONata and jq answer that with nothing, and Pebble
fails. The usual causes are a typo, a field of the root that is read inside \`[ ]\` or \`.{ }\`, and a key with a hyphen or a space,
which needs backticks.

A field that is tested for, as in \`$exists(coupon)\` or \`coupon ?? 0\`, is reported only if it looks like one of those mistakes.
Objects whose keys are data, such as \`metadata\`, are left alone. If the field is real, add a fixture that has it.`,
  example: transformTask('order.custmer.id'),
  payloads: [{ order: { customer: { id: 7 } } }],
  explains: ['possibly-absent', 'operand-type', 'argument-type', 'absent-or-null', 'vanishing-value', 'merged-items'],
  *check({ types }) {
    let reportedTo: { scalar: unknown; end: number } | undefined;
    for (const read of soundReads(types)) {
      if (reportedTo?.scalar === read.scalar && read.span.start < reportedTo.end) continue;
      const { object } = read.holder;
      const finding = object
        ? object.basis === 'fixed'
          ? undefined
          : missingKey(read, object, types)
        : fieldOfScalar(read);
      if (!finding) continue;
      reportedTo = { scalar: read.scalar, end: read.scalar.fromFile(finding.span.end) ?? 0 };
      yield finding;
    }
  },
};

/** A key that the holder surely lacks, with what was probably meant. */
export function missingKey(read: Read, object: Objects, types: FlowTypes, subject?: string): Finding | undefined {
  const { scalar, key, holder, place } = read;
  if (object.field(key) || holder.unknown & witnesses(holder.worlds)) return undefined;
  const keys = object.keys().filter((name) => name !== key);
  // Where keys are data, only one that differs in case is taken for a slip.
  const meant = object.rest ? keys.find((name) => name.toLowerCase() === key.toLowerCase()) : nearest(key, keys);
  const advice =
    (!object.rest && place.language === 'jsonata'
      ? jsonataAdvice(read, place.node, object, place.typing.input)
      : undefined) ??
    (meant === undefined
      ? undefined
      : {
          where: read.span,
          hint: ` Did you mean ${code(meant)}?`,
          title: `Change to ${code(meant)}`,
          edits: [respelled(read, meant)],
          key,
        });
  if (!advice && (object.rest || (read.isGuarded && object.basis !== 'fixed'))) return undefined;

  const name = code(advice?.key ?? key);
  const owner = holderName(read);
  const { pooled } = types.samples;
  const observer = !pooled
    ? 'No fixture has'
    : seen(object.worlds) & ~pooled
      ? 'No fixture or profiled payload has'
      : `${PROFILE_FILE} has no`;
  const lack = subject ?? (object.basis === 'declared' ? `${SCHEMA_FILE} has no` : observer);
  const choices = !advice && keys.length > 0 && keys.length <= 6 ? ` It has ${keys.map(code).join(', ')}.` : '';
  return {
    span: scalar.toFile(advice?.where ?? read.span),
    message:
      advice?.key !== undefined && advice.key !== key
        ? advice.hint
        : `${lack} ${name}${owner && ` in ${owner}`}.${advice?.hint ?? choices}`,
    fixes: advice && [fixIn(scalar, advice.title, advice.edits)],
    related:
      holder.origins &&
      relatedTo(holder, undefined, witnesses(holder.worlds), types, 'It is looked up here.').slice(0, 1),
  };
}

function holderName({ scalar, place, holder }: Read): string {
  if (place.language === 'pebble' && 'object' in place.expression) return quote(scalar, place.expression.object);
  const path = (holder.origins?.[0]?.path ?? []).slice(holder.origins?.[0]?.path[0] === 'payload' ? 1 : 2);
  if (path.length > 0)
    return code(path.map((key, index) => (key === undefined ? '[]' : index > 0 ? `.${key}` : key)).join(''));
  if (place.language !== 'jsonata') return '';
  const { parent } = place.node;
  const before = parent?.kind === 'path' ? parent.steps[parent.steps.indexOf(place.node) - 1] : undefined;
  return parent && before ? quote(scalar, span(parent.start, before.end)) : '';
}

interface Advice {
  readonly where: Span;
  readonly key: string;
  readonly hint: string;
  readonly title: string;
  readonly edits: readonly Edit[];
}

function jsonataAdvice(
  { scalar, key, span: where }: Read,
  node: Node,
  object: Objects,
  input: Shape,
): Advice | undefined {
  const written = object
    .keys()
    .find(
      (name) =>
        name.length > key.length &&
        matchAt(new RegExp(`${name.replace(/\W/g, '\\$&')}(?!\\w)`, 'y'), scalar.value, node.start),
    );
  if (written !== undefined) {
    const whole = span(node.start, node.start + written.length);
    const hint = `The key ${code(written)} needs backticks. Without them JSONata reads it as several names, and gives nothing.`;
    return {
      where: whole,
      key: written,
      hint,
      title: 'Put it in backticks',
      edits: [replace(whole, jsonataName(written))],
    };
  }
  const root = leavesOf(input).object;
  if (followsDot(scalar.value, node.start) || !root?.field(key) || input.array) return undefined;
  return {
    where,
    key,
    hint: ` It is at the root: write ${code(`$$.${jsonataName(key)}`)}.`,
    title: 'Read it from the root, with `$$.`',
    edits: [insert(node.start, '$$.')],
  };
}

/** In Pebble, that is a matter for `text-or-object`. */
function fieldOfScalar(read: Read): Finding | undefined {
  const { holder, place, scalar, key } = read;
  if (place.language === 'pebble' && (holder.string || !pathOf(place.expression))) return undefined;
  if (!isAlways(holder, 'string', 'number', 'boolean') || (read.isGuarded && place.language === 'jsonata'))
    return undefined;
  const kinds = describeKinds(kindsOf(holder, witnesses(holder.worlds)));
  const owner = holderName(read) || 'What it is read from';
  const hint = key === 'length' && place.language === 'jsonata' ? ' Write `$length(…)`.' : '';
  return { span: scalar.toFile(read.span), message: `${owner} is ${kinds}, so it has no field ${code(key)}.${hint}` };
}
