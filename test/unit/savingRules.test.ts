import { expect, test } from 'vitest';
import { checkMarked, CORE, flowOf, task } from '../support/flows';
import { say } from '../support/ion';

const dag = (...waits) =>
  task(
    'd',
    'flow.Dag',
    `tasks: [${waits.map((ids, index) => `{ task: { id: t${index}, type: ${CORE}log.Log, message: a }, dependsOn: [${ids}] }`)}]`,
  );

test.each([
  flowOf(say('«a.b»', 'm')),
  flowOf(say('a', 'm')).replace('demo', '«Demo»'),
  flowOf(say('a', 'm')).replace('test', '«my flow»'),
  flowOf(dag('', 't0, «t9»')),
  flowOf(dag('«t1»', '«t0»', 't1')),
  flowOf(dag('«t0»')),
  flowOf(task('«s»', 'flow.Subflow', 'namespace: demo', 'flowId: test')),
  flowOf(say('a', 'm'), 'inputs: [{ id: a, type: INT }, { id: «a», type: INT }]'),
  flowOf(task('«l»', 'flow.Loop', 'values: [a]', 'tasks:', say('a', 'm'))),
  flowOf(say('a', 'm')).replace('key: abc', 'key: abc\n    when: «"{{ trigger.body.a }}"»'),
])('Kestra 1.3 refuses %s', (text) => {
  expect(checkMarked(text, { version: '1.3' })[0]).toMatchObject({ rule: 'refused-on-save', isRefused: true });
});

test('a misspelt property is not passed over in silence', () => {
  const text = flowOf(
    task('i', 'flow.If', 'condition: "{{ trigger.body.a }}"', '«runif»: "false"', 'then:', say('a', 'm')),
  );
  expect(checkMarked(text)[0].fixed[0]).toContain('runIf: "false"');
});
