import type { TemplateSite, Transform } from '../flow/flow';
import { argumentsOf, isPartial, type NodeOf } from '../jsonata/ast';
import { builtinOf, isInvoking, type Invoking } from '../pebble/library';
import { span } from '../text/span';
import { code, count, nearest } from '../text/words';
import { transformTask } from './support/examples';
import { misnamed, type Finding, type Rule } from './rule';
import { severityOfFailureIn } from './support/severity';
import { quote } from './support/typed';

export const argumentCount: Rule = {
  name: 'argument-count',
  severity: 'error',
  explanation: `A JSONata function, or a Pebble filter or function, gets too many or too few arguments, or one under a name
that it does not have. The value before \`~>\` counts as the first argument, and the context may stand in for one. Surplus
arguments to a function of your own are a warning, because JSONata drops them.`,
  example: transformTask('$round(order.total, 2, "up")'),
  *check({ flow }) {
    for (const transform of flow.transforms) {
      for (const node of transform.tree.isSound ? transform.tree.nodes : []) {
        if (node.kind === 'call' && !node.args.some(({ kind }) => kind === 'hole'))
          yield* checkJsonata(node, transform);
      }
    }
    for (const site of flow.templates) {
      if (site.template.problems.length > 0) continue;
      for (const use of site.template.expressions.filter(isInvoking)) {
        for (const finding of checkPebble(use, site)) yield { ...finding, severity: severityOfFailureIn(site) };
      }
    }
  },
};

function* checkJsonata(call: NodeOf<'call'>, { scalar, scopes }: Transform): Generator<Finding> {
  const args = argumentsOf(call);
  const builtin = scopes.builtinOf(call.callee);
  const lambda = scopes.valueOf(call.callee);
  const most = builtin?.most ?? (lambda?.kind === 'lambda' ? lambda.parameters.length : Infinity);
  const gets = `gets ${args.length}${args.length > call.args.length ? ', counting the value before `~>`' : ''}`;
  const usage = builtin ? `: ${code(builtin.usage)}` : '';
  const name = quote(scalar, call.callee);
  const [surplus, last] = [args[Math.max(most, args.length - call.args.length)], call.args.at(-1)];
  if (args.length > most) {
    const limit =
      most === 0 ? 'no arguments' : `${builtin && builtin.required < most ? 'at most ' : ''}${count(most, 'argument')}`;
    const where = surplus && last ? span(surplus.start, last.end) : call;
    yield {
      span: scalar.toFile(where),
      message: `${name} takes ${limit}, but ${gets}${usage}.`,
      severity: builtin && !isPartial(call) ? 'error' : 'warning',
    };
  } else if (builtin && !isPartial(call) && args.length < builtin.required - Number(builtin.takesContext)) {
    yield {
      span: scalar.toFile(call),
      message: `${name} needs ${count(builtin.required, 'argument')}, but ${gets}${usage}.`,
    };
  }
}

function* checkPebble(use: Invoking, { scalar }: TemplateSite): Generator<Finding> {
  const { parameters, required = 0 } = builtinOf(use) ?? {};
  if (!parameters) return;
  const name = code(use.name.text);
  const given = use.args.map((argument, position) => argument.name?.text ?? parameters[position]);
  for (const [position, { name: label, value }] of use.args.entries()) {
    if (label && !parameters.includes(label.text)) {
      yield misnamed(scalar, label, `${name} has no argument ${code(label.text)}.`, nearest(label.text, parameters));
      return;
    }
    if (!label && position >= parameters.length) {
      const message = `${name} takes at most ${count(parameters.length, 'argument')}, but gets ${use.args.length}: ${code(`${use.name.text}(${parameters.join(', ')})`)}.`;
      yield { span: scalar.toFile(value), message };
      return;
    }
  }
  const absent = parameters.slice(0, required).find((parameter) => !given.includes(parameter));
  if (absent) yield { span: scalar.toFile(use.name), message: `${name} needs the argument ${code(absent)}.` };
}
