import type { Transform } from '../flow/flow';
import { headOf, type Node, type Tree } from '../jsonata/ast';
import { evaluateOnce, itemParameterOf } from '../jsonata/cost/firstStep';
import { hoistsOf } from '../jsonata/cost/hoist';
import { Hoister } from '../jsonata/cost/hoisting';
import { indexingOf } from '../jsonata/cost/indexing';
import { findScans, reachOf, type Scan } from '../jsonata/cost/scans';
import type { Shape } from '../shape/shape';
import { insert, span, type Span } from '../text/span';
import { code } from '../text/words';
import { hasArrayInput } from './quadraticMap';
import { fixIn, type Fix, type Rule, type RuleContext } from './rule';
import { transformTask } from './support/examples';
import { listKnowledge } from './support/listKnowledge';
import { quote } from './support/typed';

const COSTS = {
  native: 'That is quadratic, although it stays cheap up to some thousands of items.',
  nested: 'That is quadratic in the lists of one item, which matters only if they are long.',
  unsure: 'If both are long lists, that is quadratic.',
};

const remembered = new WeakMap<Tree, { input: Shape | undefined; text: string; scans: readonly Scan[] }>();

export const quadraticScan: Rule = {
  name: 'quadratic-scan',
  severity: 'warning',
  neverFails: true,
  explanation: `A list is searched, summed or walked again for each item of another list, or of itself. Two lists of 1,000
items then take millions of steps. A filter visits every item even if it is a position such as \`[$i]\`, and so does a step
such as the \`.value\` of \`$$.orders.value\`. Where the context is a whole list, so does the first step of a path, unless it
is a variable: a bare field name, \`( … ).sku\` or \`$f(…).sku\`.

A list that the expression spells out, a literal position, \`$count(list)\` and \`$lookup\` in an object cost nothing.
Which fields are lists comes from the input's type. If that is unknown, a field is taken for one if it is used as one, or
if its name is a plural.

It is only a hint if the engine goes through the list without evaluating anything (\`in $list\`, \`$max($list)\`), if the
list belongs to one item of an outer loop, or if the loop may be over a single object.

| Fix | Safe | Offered when |
| --- | --- | --- |
| Compute it once, before the loop | if it cannot fail, or if it reads only the loop's own list and every item evaluates it | It does not depend on the item |
| Index the list by a key | no: keys that are objects, and lists directly in the list, can match differently | The search is \`key = value\`, in a filter, \`$filter\`, \`$single\` or after \`@\`; or it is \`value in list\` |
| Index the list by position | no: a negative or fractional position finds nothing | The filter is a computed position |
| Evaluate a first step once | no: the result was repeated for each item of the context | The step does not read its context |

The search still runs on what the index finds. So duplicates, order, nulls, missing keys and the difference between \`1\`
and \`"1"\` stay as they were. [Measure cost](../cost.md) shows what a fix gains on your data.`,
  example: transformTask(`orders.(
  $order := $;
  { "id": id, "customer": $$.customers[id = $order.customer_id].name }
)`),
  *check(context) {
    for (const transform of context.flow.transforms) {
      const { scalar, tree } = transform;
      if (tree.problems.length > 0) continue;
      const hoister = new Hoister(tree, scalar.value);
      for (const scan of scansOf(transform, context)) {
        const { site, loop, relief, isOfContext } = scan;
        const marked = span(reachOf(site).start, site.end);
        const what = quote(scalar, marked);
        const each = `each item of ${quote(scalar, headerOf(loop))}`;
        const problem = isOfContext
          ? `${what} has a whole list as its context here, and goes through it again for ${each}.`
          : `${what} goes through a list again for ${each}.`;
        yield {
          span: scalar.toFile(marked),
          reach: scalar.toFile(reachOf(site)),
          severity: relief && 'hint',
          message: relief
            ? `${problem} ${COSTS[relief]}`
            : `Quadratic: ${problem} 1,000 items take a million steps or more.`,
          fixes: fixesFor(scan, transform, hoister),
          related: [{ span: scalar.toFile(headerOf(loop)), message: 'This repeats it.' }],
        };
      }
    }
  },
};

/** An edit leaves the tree and the input of the other transforms as they were. */
function scansOf(transform: Transform, context: RuleContext): readonly Scan[] {
  const { tree, scalar } = transform;
  const input = context.types.transforms.get(transform)?.input;
  const last = remembered.get(tree);
  if (last && last.input === input && last.text === scalar.value) return last.scans;
  const scans = findScans(tree, listKnowledge(transform, input, hasArrayInput(transform, context)));
  remembered.set(tree, { input, text: scalar.value, scans });
  return scans;
}

/** What names a loop: its function, or the path up to the step that is repeated. */
function headerOf(loop: Node): Span {
  if (loop.kind === 'call' && loop.parent?.kind !== 'path') return loop.callee;
  const { start } = headOf(reachOf(loop));
  if ('subject' in loop) return span(start, loop.subject.end);
  const before = loop.parent?.kind === 'path' ? loop.parent.steps.findLast(({ end }) => end <= loop.start) : undefined;
  return before ? span(start, before.end) : loop.kind === 'call' ? loop.callee : loop;
}

function fixesFor(scan: Scan, { scalar, tree, scopes }: Transform, hoister: Hoister): Fix[] {
  const { site, loop, isOfContext } = scan;
  const fixes = hoistsOf(scan, hoister).map(({ expression, edits, mayFail }) => {
    const effect = mayFail ? 'it can then fail where no item needed it' : 'same result';
    return fixIn(
      scalar,
      `Compute ${code(hoister.textOf(expression))} once, before the loop (${effect})`,
      edits,
      !mayFail,
    );
  });
  const index = indexingOf(scan, hoister);
  if (index) {
    const { list, key, needsList, edits } = index;
    const title =
      key === undefined
        ? `Index ${code(list)} by position (a negative or fractional position then finds nothing)`
        : `Index ${code(list)} by ${key === '$' ? 'value' : code(key)} (can differ if keys are objects, or if the list ${needsList ? 'is missing or ' : ''}holds lists)`;
    fixes.push(fixIn(scalar, title, edits));
  }
  const step = code(hoister.textOf(site));
  const once = isOfContext ? evaluateOnce(site, tree, scopes) : undefined;
  if (once)
    fixes.unshift(fixIn(scalar, `Evaluate ${step} once (the result is no longer repeated for each item)`, once));
  const item = isOfContext ? itemParameterOf(site, loop, scopes) : undefined;
  if (item)
    fixes.push(
      fixIn(scalar, `Read ${step} from ${code(item)} (that item's, not every item's)`, [
        insert(site.start, `${item}.`),
      ]),
    );
  return fixes;
}
