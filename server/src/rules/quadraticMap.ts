import { Scopes } from '../jsonata/scopes';
import { NOWHERE, witnesses } from '../shape/worlds';
import type { Transform } from '../flow/flow';
import { argumentsOf, headOf, type Node, type Tree } from '../jsonata/ast';
import { pinConstructors } from '../jsonata/cost/pin';
import { projectionsOf } from '../jsonata/cost/projection';
import { estimateSteps, findRegroupings, type Regrouping } from '../jsonata/cost/regrouping';
import { objectMemo } from '../text/memo';
import { covers, span, type Span } from '../text/span';
import { transformTask } from './support/examples';
import { fixIn, type Fix, type Rule, type RuleContext } from './rule';
import { quote } from './support/typed';

const ITEMS = 1000;

export const PROJECTION_TITLE = 'Replace `$map` with a path projection (same result)';
export const ARRAY_PROJECTION_TITLE = 'Replace `$map` with `[ … ]` around a projection (always returns an array)';

export const quadraticMap: Rule = {
  name: 'quadratic-map',
  severity: 'warning',
  neverFails: true,
  explanation: `An object constructor is a grouping: when its context is a list, it evaluates every key once per item. A
function keeps the context of the place where it is written. So a constructor in a function can regroup the whole list on
each call, and 1,000 items take millions of steps. The context is the whole list in the values of a constructor when the
input is an array, and in the values of a group-by. \`$map(orders, …)\` on an object is not affected.

Whether the input is an array comes from its type. If that is unknown, it is taken to be one if the
expression iterates over \`$\`.

| Fix | Safe | Offered when |
| --- | --- | --- |
| \`source.{ … }\` | yes | The function has one parameter, is one constructor with literal keys, and reads the item only as \`$item.field\` |
| \`[ source.{ … } ]\` | no: one item gives \`[{…}]\` in place of \`{…}\`, and none gives \`[]\` in place of nothing | The same |
| \`[0].{ … }\` | yes | No projection is exact, and the constructor does not read its context |

A constructor that reads its context, through a bare field name for example, gets no fix. Such a name is looked up in the
whole list, which is seldom what was meant.`,
  example: transformTask('{ "items": $map($, function($r) { { "id": $r.eventId, "amount": $r.value } }) }'),
  explains: ['collapsing-list'],
  *check(context) {
    for (const transform of context.flow.transforms) {
      const { scalar, scopes } = transform;
      for (const regrouping of regroupingsIn(transform, context)) {
        const { loop, constructors, isOfRoot } = regrouping;
        const steps = new Intl.NumberFormat('en-US', {
          notation: 'compact',
          compactDisplay: 'long',
          maximumSignificantDigits: 2,
        }).format(estimateSteps(regrouping, scopes, ITEMS));
        const repeater = loop.kind === 'call' ? quote(scalar, loop.callee) : 'this path';
        const list = isOfRoot ? 'the whole input array' : 'the whole group';
        yield {
          span: scalar.toFile(headerOf(loop, constructors[0])),
          reach: scalar.toFile(loop),
          message: `Quadratic: the object that ${repeater} builds for each item has ${list} as its context, and regroups it every time. 1,000 items take about ${steps} steps.`,
          fixes: fixesFor(regrouping, transform),
          related: constructors.map((node) => ({
            span: scalar.toFile(node),
            message: 'This constructor evaluates its keys once per item of the list.',
          })),
        };
      }
    }
  },
};

const regroupingsOf = objectMemo((tree: Tree) => findRegroupings(tree, Scopes.of(tree)));

export function regroupingsIn(transform: Transform, context: RuleContext): readonly Regrouping[] {
  if (transform.tree.problems.length > 0) return [];
  const isArray = hasArrayInput(transform, context);
  return regroupingsOf(transform.tree).found.filter(({ isOfRoot }) => isArray || !isOfRoot);
}

/** By its type, or if that is unknown, by how the expression treats it. */
export function hasArrayInput(transform: Transform, { types }: RuleContext): boolean {
  const input = types.transforms.get(transform)?.input;
  const isUnknown = !input || (input.unknown & witnesses(input.worlds)) !== NOWHERE;
  return input?.array !== undefined || (isUnknown && regroupingsOf(transform.tree).iteratesRoot);
}

/** The loop up to its function's body, so that the mark does not cover a screenful. */
function headerOf(loop: Node, constructor: Node | undefined): Span {
  const lambda = loop.kind === 'call' ? argumentsOf(loop).find((argument) => argument.kind === 'lambda') : undefined;
  if (lambda && lambda.start > loop.start) return span(loop.start, lambda.header.end);
  return constructor && covers(loop, constructor) ? span(headOf(loop).start, constructor.start + 1) : loop;
}

function fixesFor(regrouping: Regrouping, { scalar, tree, scopes }: Transform): Fix[] {
  const { exact, asArray } = projectionsOf(regrouping.loop, tree, scopes) ?? {};
  const pin = exact ? undefined : pinConstructors(regrouping, tree, scopes);
  return [
    exact && fixIn(scalar, PROJECTION_TITLE, exact, true),
    asArray && fixIn(scalar, ARRAY_PROJECTION_TITLE, asArray),
    pin && fixIn(scalar, `Pin the constructor's context with \`${pin[0]?.text}\` (same result)`, pin, true),
  ].filter((fix) => fix !== undefined);
}
