import type { Transform } from '../flow/flow';
import { ancestorsOf, argumentsOf, headOf, isPartial, type Node, type NodeOf } from '../jsonata/ast';
import { refusalsOf, regexParts, type Refusal } from '../jsonata/run/dialect/refusals';
import { regexProblem } from '../data/javaPattern';
import { seen } from '../shape/worlds';
import { covers, replace, textOf } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { CALL_DIFFERENCES, type Difference } from './support/callDifferences';
import { inPayloads } from './support/evidence';
import { transformTask } from './support/examples';
import { quote, soundTransforms, wrap, type TypedTransform } from './support/typed';
import type { FlowTypes } from '../flow/types/flowTypes';

export const engineDifference: Rule = {
  name: 'engine-difference',
  severity: 'warning',
  explanation: `Kestra evaluates JSONata with a Java port. This works in the JSONata playground, but fails in Kestra or gives
something else there. A run shows what Kestra does. It is an error where it always fails, and a note where it takes
data that no fixture has.

| Written | In Kestra |
|---|---|
| A template string; a comment as the last characters; \`/{{x}}/\` and other patterns that Java refuses | The expression does not parse |
| \`/é/i\`, \`\\p{L}\`, \`\\A\`, \`[a&&b]\` | Java's meaning |
| \`$sort\` of numbers, or with a function | Fails on whole numbers among fractions; reorders ties, and can fail on them |
| \`$match\` or \`$replace\` with a limit | One match more; text is read as a pattern, from the start each time |
| \`$replace\` with a function, a backslash or a final \`$$\` | Group 0 is the whole match; an escape; fails |
| \`$encodeUrl\`, \`$decodeUrl\`, \`$decodeUrlComponent\` | Slashes are encoded; \`+\` is a space |
| \`$formatNumber\`, date pictures, time zones | Java's rounding and layout; a zone is digits alone |
| \`$substring\`, \`$number\`, \`$toMillis\` and Base64, on certain text in a fixture | Fails, or gives another value |
| A null in a list, or one that \`$each\` or \`$sift\` reaches; \`$count\` of null | It is nothing, so \`= null\` is false; 0 |
| \`[]\` or \`{…}\` after the last call of a function; a filter on \`( )\` around it | Ignored |
| A division by zero | Fails |
| A built-in or a partial application as a callback | Gets other arguments |`,
  example: transformTask('$match(order.note, /#\\d+/, 1).match'),
  *check({ types }) {
    for (const transform of soundTransforms(types)) {
      for (const { at, fix, ...finding } of differencesIn(transform, types)) {
        const { scalar } = transform;
        yield {
          ...finding,
          span: scalar.toFile(at),
          fixes: fix && [fixIn(scalar, fix.title, fix.edits, fix.safe)],
        } satisfies Finding;
      }
    }
  },
};

function* differencesIn(transform: TypedTransform, types: FlowTypes): Generator<Difference> {
  const { tree, scopes } = transform;
  const refusals = refusalsOf(tree).filter(({ span }) => !hasPebbleIn(span, transform));
  for (const refusal of refusals)
    yield { at: refusal.span, message: refusal.message, severity: 'error', fix: repairOf(refusal, transform) };
  for (const node of tree.nodes) {
    if (node.kind === 'regex' && !refusals.some(({ span }) => span === node)) yield* inPattern(node, transform);
    if (node.kind === 'lambda') yield* afterTailCall(node.body, transform);
    if (node.kind === 'binary') yield* inOperation(node, transform, types);
    const name = node.kind === 'call' && !isPartial(node) ? scopes.builtinOf(node.callee)?.name : undefined;
    if (node.kind === 'call' && name)
      yield* CALL_DIFFERENCES.get(name)?.({ call: node, args: argumentsOf(node), transform, types }) ?? [];
  }
}

/** What Pebble prints into a piece of the expression is not known here. */
function hasPebbleIn(piece: Refusal['span'], { tree, scalar }: Transform): boolean {
  return textOf(tree.source, piece) !== textOf(scalar.value, piece);
}

function repairOf({ kind, span }: Refusal, { tree, scalar }: Transform): Difference['fix'] {
  if (kind === 'comment')
    return {
      title: 'Put the expression in parentheses',
      edits: wrap({ start: 0, end: span.end }, '(', ')'),
      safe: true,
    };
  if (kind === 'regex') {
    const [pattern, flags] = regexParts(tree.source, span);
    const escaped = pattern.replace(/\\[pP]\{\w+\}|\\[^]|\{\d+(?:,\d*)?\}|\[\^\]|[{}]/g, (piece) =>
      piece === '[^]' ? '[\\s\\S]' : piece.length === 1 ? `\\${piece}` : piece,
    );
    const isMended = regexProblem(escaped) === undefined;
    return isMended
      ? { title: 'Write it so that Java reads it too', edits: [replace(span, `/${escaped}/${flags}`)] }
      : undefined;
  }
  const { parts } = span as NodeOf<'template'>;
  const texts = tree.tokens.filter(
    (token) => token.kind === 'template-text' && covers(span, token) && !parts.some((part) => covers(part, token)),
  );
  const pieces = [
    ...texts.map((token) => ({
      start: token.start,
      text: `"${textOf(tree.source, token).replace(/\\([{}<>«»])|\\[^]|"/g, (piece, plain?: string) => plain ?? (piece === '"' ? '\\"' : piece))}"`,
    })),
    ...parts.map((part) => {
      const text = textOf(scalar.value, part);
      return {
        start: part.start,
        text: ['binary', 'condition', 'bind', 'sort'].includes(part.kind) ? `(${text})` : text,
      };
    }),
  ].sort((a, b) => a.start - b.start);
  const joined = [...(pieces.length < 2 ? ['""'] : []), ...pieces.map(({ text }) => text)].join(' & ');
  const isLoose = ['object', 'array', 'block', 'call', 'bind', undefined].includes((span as Node).parent?.kind);
  return { title: 'Join the parts with `&`', edits: [replace(span, isLoose ? joined : `(${joined})`)] };
}

function* inPattern(node: Node, { tree }: Transform): Generator<Difference> {
  const [pattern, flags] = regexParts(tree.source, node);
  const [letter] = (flags.includes('i') && /(?![a-zA-Z])[\p{Lu}\p{Ll}]/u.exec(pattern)) || [];
  if (letter && !(pattern.includes(letter.toUpperCase()) && pattern.includes(letter.toLowerCase()))) {
    const both = pattern.replace(/\\[^]|\[[^\]]*\]|(?![a-zA-Z])([\p{Lu}\p{Ll}])/gu, (piece, one?: string) =>
      one ? `[${one.toLowerCase()}${one.toUpperCase()}]` : piece,
    );
    yield {
      at: node,
      message: `In Kestra the flag \`i\` ignores the case of A to Z only, not that of ${code(letter)}.`,
      fix: both === pattern ? undefined : { title: 'Match both cases', edits: [replace(node, `/${both}/${flags}`)] },
    };
  }
  const [construct] = /\\[pP]\{\w+\}|\\[AZzQhR]|(?<=\[[^\]]+)&&/.exec(pattern.replaceAll('\\\\', '')) ?? [];
  if (construct) {
    const message = `Kestra gives ${code(construct)} its meaning in Java. The playground takes it for plain characters.`;
    yield { at: node, message, severity: 'info' };
  }
}

/** What follows a function's last call is lost, unless it is a filter directly on the call. */
function* afterTailCall(end: Node, transform: Transform): Generator<Difference> {
  for (const last of lastPartsOf(end)) {
    const head = headOf(last);
    const links = ancestorsOf(head).filter((link) => covers(last, link));
    const isAttached =
      links.length > 0 && links.every(({ kind }) => kind === 'filter' || kind === 'group' || kind === 'keep-array');
    const isLost =
      head.kind === 'call'
        ? links.every(({ kind }) => kind !== 'filter')
        : links.some(({ kind }) => kind !== 'keep-array');
    if (!isAttached || !isLost || !lastPartsOf(head).some((part) => part.kind === 'call' && !isPartial(part))) continue;
    const at = { start: head.end, end: last.end };
    yield {
      at,
      message: `After the last call of a function, Kestra does not apply ${quote(transform.scalar, at)} to the call's result.`,
      fix: { title: 'Put the result in a variable', edits: wrap(last, '($result := ', '; $result)') },
    };
  }
}

function lastPartsOf(node: Node): Node[] {
  if (node.kind === 'block') return node.expressions.slice(-1).flatMap(lastPartsOf);
  return node.kind === 'condition' ? [node.then, node.otherwise ?? []].flat().flatMap(lastPartsOf) : [node];
}

function* inOperation(node: NodeOf<'binary'>, transform: TypedTransform, types: FlowTypes): Generator<Difference> {
  const { scalar, typing } = transform;
  const { operator, left, right } = node;
  const divisor = operator === '/' ? typing.typeOf(right) : undefined;
  const zero = divisor?.origins ? seen(divisor.number?.literals.get(0) ?? 0n) : 0n;
  const isGuarded = ancestorsOf(node).some(({ kind }) => kind === 'condition');
  if (operator === '/' && ((zero && !isGuarded) || (right.kind === 'literal' && right.value === 0))) {
    const where = divisor && zero ? inPayloads(zero, seen(divisor.worlds), types) : '';
    const message = `${quote(scalar, right)} is 0${where}. A division by zero fails in Kestra, where the playground gives null.`;
    yield { at: right, message };
  }
  const [nulls, subject] = right.kind === 'literal' ? [right, left] : [left, right];
  const hasAlternative = node.parent?.kind === 'binary' && node.parent.operator === 'or';
  if (
    operator === '=' &&
    nulls.kind === 'literal' &&
    nulls.value === null &&
    !hasAlternative &&
    isMemberOfInput(subject, transform)
  ) {
    const text = textOf(scalar.value, subject);
    yield {
      at: node,
      message: `In Kestra a null of the input is nothing unless it is read by name, so ${quote(scalar, node)} is false for it.`,
      fix: { title: 'Test for nothing too', edits: wrap(node, '(', ` or $not($exists(${text})))`) },
    };
  }
  if (operator === 'in' && (left.kind === 'array' || left.kind === 'object')) {
    const message =
      'Kestra finds a list or an object with `in` by its content. The playground never finds one that is built here.';
    yield { at: left, message, severity: 'info' };
  }
}

/** Whether a variable stands for each member of a list or object that is copied from the input. */
function isMemberOfInput(node: Node, { scopes, typing }: TypedTransform): boolean {
  if (node.kind !== 'variable') return false;
  const [parameter] = scopes.bindingsOf(node);
  const lambda = parameter?.parent;
  const call = lambda?.kind === 'lambda' && lambda.parameters[0] === parameter ? lambda.parent : undefined;
  const name = call?.kind === 'call' ? (scopes.builtinOf(call.callee)?.name ?? '') : '';
  const whole = call?.kind === 'call' ? argumentsOf(call)[0] : undefined;
  if (/^(?:each|sift)$/.test(name))
    return (
      whole?.kind === 'name' ||
      (whole?.kind === 'variable' && /^\$?$/.test(whole.name)) ||
      (whole !== undefined && typing.typeOf(whole)?.origins !== undefined)
    );
  // A null field that a path collects is a real null, so a fixture has to show a null item.
  const isItem = /^(?:map|filter|single)$/.test(name) || (node.name === '' && node.parent?.parent?.kind === 'filter');
  const list = whole ?? (node.parent?.parent?.kind === 'filter' ? node.parent.parent.subject : undefined);
  const { origins, array } = (isItem && list && typing.typeOf(list)) || {};
  return origins !== undefined && list?.kind !== 'path' && seen(array?.item.null ?? 0n) !== 0n;
}
