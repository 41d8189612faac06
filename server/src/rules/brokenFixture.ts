import { child } from '../flow/yaml';
import { describeProblem } from '../payloads/fixture';
import { count } from '../text/words';
import type { Rule } from './rule';
import { transformTask } from './support/examples';

const MAX_RELATED = 10;

export const brokenFixture: Rule = {
  name: 'broken-fixture',
  severity: 'warning',
  explanation: `A fixture, \`_defaults.json\`, \`_schema.json\` or \`_profile.json\` cannot be read, so the flow is not checked against it. In the editor, what the
file last showed still counts while you type in it.`,
  example: transformTask('id'),
  payloads: ['{ "id": 1, }'],
  *check({ flow, types }) {
    // Broken defaults are the problem of each fixture.
    const problems = [...new Map(types.samples.problems.map((one) => [`${one.path}:${one.line}`, one])).values()];
    const [first] = problems;
    if (!first) return;
    const others = problems.length > 1 ? ` ${count(problems.length - 1, 'other')} cannot be read either.` : '';
    yield {
      span: child(flow.node, 'id') ?? flow.node,
      message: `The flow is not checked against ${describeProblem(first)}.${others}`,
      related: problems.slice(0, MAX_RELATED).map(({ path, line, column, cause }) => {
        const start = { line, character: column };
        return { place: { path, start, end: start }, message: `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.` };
      }),
    };
  },
};
