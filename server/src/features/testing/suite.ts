/** The test suites of Kestra's Enterprise edition. */
import type { Value } from '../../data/value';
import { child, entryOf, itemsOf, parseYaml, valueOf, wordOf, type YamlNode } from '../../flow/yaml';
import { OPERATORS, ScenarioError, toScenario, type Scenario } from '../../payloads/scenario';
import type { SyntaxProblem } from '../../text/span';
import { code, nearest } from '../../text/words';

const UNIT_TEST = 'io.kestra.core.tests.flow.UnitTest';
const CASE_KEYS = ['id', 'type', 'description', 'disabled', 'fixtures', 'assertions', 'expectedState'];

export interface TestSuite {
  readonly id: string;
  readonly namespace: string;
  readonly flowId: string;
  readonly offset: number;
  readonly cases: readonly SuiteCase[];
  /** Why none of it can run. */
  readonly problem?: SyntaxProblem;
}

export interface SuiteCase {
  /** Its id, with a number if an earlier case has that too. */
  readonly name: string;
  readonly node: YamlNode;
  readonly isDisabled: boolean;
}

export function readSuites(text: string): TestSuite[] {
  return (text.includes('testCases') ? parseYaml(text) : []).flatMap(({ root, problems, span }) => {
    // A mistake can hide later keys from the parser.
    const has = (key: string): boolean =>
      entryOf(root, key) !== undefined ||
      (problems.length > 0 && new RegExp(`^${key} *:`, 'm').test(text.slice(span.start, span.end)));
    if (!has('testCases') || !(has('flowId') || has('namespace'))) return [];
    const [id = '', namespace = '', flowId = ''] = ['id', 'namespace', 'flowId'].map((key) => wordOf(child(root, key)));
    const names = new Set<string>();
    const cases = itemsOf(child(root, 'testCases')).map((node, index) => {
      const written = wordOf(child(node, 'id')) ?? 'case';
      const name = names.has(written) ? `${written} (${index + 1})` : written;
      names.add(name);
      return { name, node, isDisabled: isDisabled(root) || isDisabled(node) };
    });
    const [missing] = Object.entries({ id, namespace, flowId, testCases: cases }).find(([, one]) => !one.length) ?? [];
    const problem =
      problems[0] ?? (missing ? { span: root, message: `A test suite needs \`${missing}\`.` } : undefined);
    return [{ id, namespace, flowId, offset: root.start, cases, problem }];
  });
}

/** Throws `ScenarioError`, with a path that `nodeAt` can follow. */
export function scenarioOfCase({ node }: SuiteCase): Scenario {
  const unknown = node.kind === 'map' ? node.entries.find(({ key }) => !CASE_KEYS.includes(key))?.key : undefined;
  if (unknown !== undefined) {
    const meant = nearest(unknown, CASE_KEYS);
    throw new ScenarioError(
      `a test case has no key ${code(unknown)}${meant ? `; the nearest is ${code(meant)}` : ''}`,
      [unknown],
    );
  }
  if (wordOf(child(node, 'type')) !== UNIT_TEST) throw new ScenarioError(`\`type\` must be ${UNIT_TEST}`, ['type']);
  const fixtures = child(node, 'fixtures');
  const given = fixtures ? stated(fixtures, 3) : new Map<string, Value>();
  if (!(given instanceof Map)) throw new ScenarioError('`fixtures` must be a map', ['fixtures']);
  const [assertions, expectedState] = [child(node, 'assertions'), child(node, 'expectedState')];
  if (assertions)
    given.set('assertions', assertions.kind === 'list' ? assertions.items.map(assertionOf) : valueOf(assertions));
  if (expectedState) given.set('expectedState', valueOf(expectedState));
  const scenario = toScenario(given);
  return {
    ...scenario,
    tasks: new Map([...scenario.tasks].map(([id, mock]) => [id, { ...mock, isComplete: true }])),
    laterMocks: new Map(
      [...scenario.laterMocks].map(([id, mocks]) => [id, mocks.map((mock) => ({ ...mock, isComplete: true }))]),
    ),
  };
}

/** The nearest node to a path in the case's scenario. */
export function nodeAt({ node }: SuiteCase, path: readonly (string | number)[]): YamlNode {
  let found = entryOf(node, String(path[0])) ? node : (child(node, 'fixtures') ?? node);
  for (const key of path) found = (typeof key === 'number' ? itemsOf(found)[key] : child(found, key)) ?? found;
  return found;
}

/** Without the keys that have no value, down to some depth. Further down it is the user's data. */
function stated(node: YamlNode, depth: number): Value {
  if (depth === 0 || (node.kind !== 'map' && node.kind !== 'list')) return valueOf(node);
  if (node.kind === 'list') return node.items.map((item) => stated(item, depth - 1));
  const entries = node.entries.filter(({ key }) => child(node, key));
  const isData = (key: string): boolean => ['inputs', 'files', 'variables', 'outputs'].includes(key);
  return new Map(entries.map(({ key, value }) => [key, stated(value, isData(key) ? 0 : depth - 1)]));
}

/** Kestra takes a scalar as it is written, so `1.50` is not `1.5`. */
function assertionOf(node: YamlNode): Value {
  if (node.kind !== 'map') return valueOf(node);
  const isFlag = (key: string): boolean => (OPERATORS as Record<string, string>)[key] === 'boolean';
  const entries = node.entries.filter(({ key }) => child(node, key));
  return new Map(entries.map(({ key, value }) => [key, (isFlag(key) ? undefined : wordOf(value)) ?? valueOf(value)]));
}

function isDisabled(node: YamlNode): boolean {
  const flag = child(node, 'disabled');
  return flag !== undefined && [true, 'true'].some((on) => on === valueOf(flag));
}
