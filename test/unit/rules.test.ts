import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixAll } from '../../server/src/features/fixAll';
import { FlowFile } from '../../server/src/flow/flow';
import {
  check,
  checking,
  checkMarked,
  CORE,
  expressionIn,
  flowOf,
  logTask,
  run,
  task,
  TRANSFORM,
  transformTask,
} from '../support/flows';

const jsonata = (expression, options) => checkMarked(flowOf(transformTask(expression)), options);
const pebble = (template, options) =>
  checkMarked(flowOf(transformTask('a') + transformTask('a', 'my-task') + logTask(`"${template}"`)), options);
const written = (value) =>
  flowOf(`- id: a\n  type: ${TRANSFORM}\n  from: "{{ trigger.body }}"\n  expression:${value}\n${logTask('done')}`);
const ifTask = (id, condition, then, otherwise = '') =>
  `- id: ${id}\n  type: ${CORE}flow.If\n  condition: "${condition}"\n  then:\n${then.replaceAll(/^(?=.)/gm, '    ')}${otherwise && `  else:\n${otherwise.replaceAll(/^(?=.)/gm, '    ')}`}`;

describe('what is a flow', () => {
  test.each([
    'name: build\non: push\njobs:\n  a:\n    run: ${{ a && b }}\n',
    'id: a\ntasks:\n  - name: "{{ a | to_json }}"\n',
    'metadata:\n  id: a\n  namespace: b\n  tasks: ["{{ $"]\n',
    '',
  ])('%j is none', (text) => {
    expect(new FlowFile(text).flows).toEqual([]);
  });

  test('each document of a file is checked by itself', () => {
    checkMarked(`${flowOf(logTask('a'))}---\nother: "{{ $"\n---\n${flowOf(logTask('"{{ outputs.«nope» }}"'))}`);
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['a byte order mark', (text) => `\uFEFF${text}`],
  ])('with %s, the same text is marked', (_, save) => {
    checkMarked(save(flowOf(transformTask('{\n  "😀": «$uppercas»(a),\n  "b": «$nope»\n}'))));
  });

  test('the examples have only the problem that they show', () => {
    const rulesIn = (name) => check(readFileSync(`examples/${name}.yaml`, 'utf8')).map(({ rule }) => rule);
    expect([rulesIn('orders'), rulesIn('batch')]).toEqual([[], ['quadratic-map']]);
  });

  test('every prefix of the example is checked, with each range inside it', () => {
    const text = readFileSync('examples/orders.yaml', 'utf8');
    for (let length = 0; length < text.length; length++) {
      const spans = check(text.slice(0, length)).flatMap(({ span, fixes = [] }) => [
        span,
        ...fixes.flatMap(({ edits }) => edits),
      ]);
      expect(spans.filter(({ start, end }) => !(0 <= start && start <= end && end <= length))).toEqual([]);
    }
  });
});

describe('what older and Enterprise flows use', () => {
  test('an input with a `name` for its id', async () => {
    const flow = (message) =>
      flowOf(logTask(`"${message}"`), 'inputs:\n  - { name: zone, type: STRING, defaults: eu }\n');
    checkMarked(flow('{{ inputs.zone }} {{ inputs.«zome» }}'));
    expect((await run(flow('{{ inputs.zone }}'))).report.steps[0].logs).toEqual(['eu']);
  });

  test("a Subflow's `outputs` read the tasks of the flow that it calls", () => {
    const lines = ['namespace: a', 'flowId: b', '«outputs»: { x: "{{ outputs.theirs.value }}" }'];
    checkMarked(flowOf(task('call', 'flow.Subflow', ...lines)));
  });

  test('credential() stands for a secret, and appLink() is known', async () => {
    checkMarked(flowOf(logTask(`"{{ credential('crm') }} {{ appLink('form') }}"`)));
    expect((await run(flowOf(logTask(`"{{ credential('crm') }}"`)))).report.steps[0].logs).toEqual(['<secret:crm>']);
  });
});

describe('Pebble in an expression', () => {
  test.each([
    '{ "a": {{ globals.n }}, "b": "x{{ globals.s }}", "c": order.{{ globals.field }}[0] }',
    '{"a":{"b":{{ globals.n }}}}',
    'a {{ globals.operator }} b',
    '{ {{ globals.pairs }}, "a": 1 }',
    '( {{ globals.prelude }}; $fromPrelude(a) )',
    '{{ globals.expression }}',
    '{% if globals.a %} a {% else %} b {% endif %}',
    '{# note #} a',
    '{% verbatim %}\n$map(a, function($v) {{ "v": $v }})\n{% endverbatim %}',
    '$map(a, function($v) {% raw %}{{ "v": $v }}{% endraw %})',
  ])('%j is fine', (expression) => jsonata(expression));

  test('the JSONata around a value is still checked', () => {
    jsonata('{ "a": {{ globals.n }}, "b": «$uppercas»(c) }');
    jsonata('{% verbatim %}{ "a": b«.» }{% endverbatim %}');
    expect(jsonata('{ "a": {{ globals.n «|» }} }')[0].rule).toBe('pebble-syntax');
    expect(jsonata('"{{ globals.n «|» }}"')[0].rule).toBe('pebble-syntax');
  });

  test.each([
    ['$map(a, function($v) «{{»"v": $v}})', '$map(a, function($v) { {"v": $v} })', [{ v: 1 }, { v: 2 }]],
    ['$map(a, function($v) «{{»"k": 1}}).k', '$map(a, function($v) { {"k": 1} }).k', [1, 1]],
    ['b.c.«{%».d: 1}', 'b.c.{ %.d: 1}', { x: 1 }],
    [
      '$replace("a«{{»n}}", "«{{»n}}", "b")',
      '$replace({% raw %}"a{{n}}"{% endraw %}, {% raw %}"{{n}}"{% endraw %}, "b")',
      'ab',
    ],
    ['"«{#»" & b.d', '{% raw %}"{#"{% endraw %} & b.d', '{#x'],
    ['/* «{{» */ b.d', '/* { { */ b.d', 'x'],
  ])('%j was meant as JSONata', async (marked, fixed, value) => {
    expect(new Set(jsonata(marked).map(({ rule }) => rule))).toEqual(new Set(['pebble-braces']));
    const { text } = fixAll(new FlowFile(flowOf(transformTask(marked.replaceAll(/[«»]/g, '')))), checking()).file;
    expect(expressionIn(text)).toBe(fixed);
    expect((await run(text, { payload: { a: [1, 2], b: { c: {}, d: 'x' } } })).step.reshape.outputs).toEqual({ value });
  });
});

describe('JSONata names', () => {
  test.each([
    ['«$uppercas»(a)', '$uppercase(a)'],
    ['a ~> «$tirm»', 'a ~> $trim'],
    ['«$avg»(a)', '$average(a)'],
    ['«sum»(a)', '$sum(a)'],
    ['( $double := function($n) { $n * 2 }; «$doubel»(1) )', '( $double := function($n) { $n * 2 }; $double(1) )'],
    ['( $total := 1; «$totl» )', '( $total := 1; $total )'],
    ['«$frobnicate»(a)', undefined],
    ['( $name := 1; «$age» )', undefined],
  ])('%s', (marked, fixed) => {
    expect(jsonata(marked)[0].fixed.map(expressionIn)).toEqual(fixed ? [fixed] : []);
  });

  test.each([
    ['( $a := «$b»; $b := 1 )', 'only further on'],
    ['( ( $a := 1 ); «$a» )', 'only inside another block'],
    ['[ a#$i.$i, «$i» ]', 'only inside another block'],
    ['( $a := «$a» )', 'only further on'],
  ])('%s is out of scope', (marked, message) => {
    expect(jsonata(marked)[0].message).toContain(message);
  });

  test.each([
    '( $f := function($n) { $n < 1 ? 0 : $g($n - 1) }; $g := function($n) { $f($n) }; $f(3) )',
    'a@$x.($x.b)#$i[$i > 0 and $x.id = id]^($i){ $x.k: $i }',
    '( a ? $x := 1 : $x := 2; $x )',
    '( $o := { "twice": function($n) { $n * 2 } }; $o.twice(2) )',
    '$map(a, $string) ~> $join(",")',
  ])('%s is fine', (expression) => jsonata(expression));

  test('a syntax error is not followed by guesses', () => {
    jsonata('( $a := 1; $f($a, $b «+» ))');
  });
});

describe('argument counts', () => {
  test.each([
    ['$round(a, 2, «3, 4»)', '`$round` takes at most 2 arguments, but gets 4: `$round(number, precision?)`.'],
    ['«$map(a)»', '`$map` needs 2 arguments, but gets 1: `$map(array, function)`.'],
    ['a ~> $sum(«b»)', '`$sum` takes 1 argument, but gets 2, counting the value before `~>`: `$sum(numbers)`.'],
    ['( $f := function($a) { $a }; $f(1, «2») )', '`$f` takes 1 argument, but gets 2.'],
  ])('%s', (marked, message) => {
    expect(jsonata(marked)[0].message).toBe(message);
  });

  test.each([
    'a.$string()',
    'a.$substringBefore("-")',
    'a ~> $map($string)[0]',
    '$substring(?, 1)',
    '$zip(a, b, c, d)',
    '( $sum := function($a, $b) { $a }; $sum(1, 2) )',
  ])('%s is fine', (expression) => jsonata(expression));

  test.each([
    '{{ trigger.body | «jq» }}',
    "{{ trigger.body | join(',', «2») }}",
    "{{ secret(«kye»='a') }}",
    '{{ «secret»() }}',
  ])('%s', (marked) => {
    expect(pebble(marked)[0].rule).toBe('argument-count');
  });
});

describe('Pebble names', () => {
  test.each([
    ['{{ trigger.body | «toJsn» }}', 'error', 'Did you mean `toJson`?'],
    ["{{ «secrets»('a') }}", 'error', 'Did you mean `secret`?'],
    ['{{ trigger.body is «defnied» }}', 'error', 'Did you mean `defined`?'],
    ['{{ trigger.body | «fromJson» }}', 'error', 'It is a function'],
    ['{{ «isDateBefore»(1) }}', 'warning', 'Kestra has no function `isDateBefore`.'],
  ])('%s', (marked, severity, message) => {
    expect(pebble(marked)).toMatchObject([{ severity, message: expect.stringContaining(message) }]);
  });

  test('a macro is a function', () => pebble('{% macro own() %}{% endmacro %}{{ own() }}'));

  test.each([
    ['auto', 'warning'],
    ['2.0', 'error'],
    ['1.3', 'hint'],
  ])('`| json` under %s', (version, severity) => {
    const [found] = pebble('{{ trigger.body | «json» }}', { version });
    expect(found).toMatchObject({ rule: 'removed-in-kestra-2', severity, fixes: [{ safe: true }] });
    expect(found.fixed[0]).toContain('{{ trigger.body | toJson }}');
  });

  test('descriptions are not templates', () => {
    checkMarked(flowOf(`${logTask('a')}  description: "{{ $"\n`, 'description: "{{ $"\nextend:\n  title: "{{ $"\n'));
  });
});

describe('unquoted values', () => {
  test.each([
    [' { "id": order.id }', '{ "id": order.id }', false],
    [' [items.sku] # all', '[items.sku]', false],
    ['\n    {\n      "a": b,\n\n      "c": d\n    }', '{\n  "a": b,\n\n  "c": d\n}', false],
    [' {\n    "a": b\n  }', '{\n  "a": b\n}', undefined],
    [' items #$i.{ "n": $i }', 'items #$i.{ "n": $i }', false],
    [' a & " #" & b', 'a & " #" & b', false],
    [' *.sku', '*.sku', false],
    [' a ? b : c', 'a ? b : c', true],
    [' "a" & b', '"a" & b', true],
    [' `a b`.c', '`a b`.c', true],
    [' { "a": $f(b)[0] }', '{ "a": $f(b)[0] }', true],
    [' {{ globals.expression }}', '{{ globals.expression }}', true],
  ])('expression:%j', (value, expression, safe) => {
    for (const text of [written(value), written(value).replaceAll('\n', '\r\n')]) {
      const found = check(text);
      expect(found).toMatchObject([{ rule: 'unquoted-expression', fixes: [safe === undefined ? {} : { safe }] }]);
      expect(expressionIn(found[0].fixed[0])).toBe(expression);
      expect(check(found[0].fixed[0]).filter(({ rule }) => rule !== 'unknown-function')).toEqual([]);
    }
  });

  test.each([' order.id # the id', ' { "a": 1 }', ' items.{"a":b}', ' "order.id" # quoted', '\n    order.id'])(
    'expression:%j is fine',
    (value) => {
      checkMarked(written(value));
    },
  );

  test.each([
    ['«{{ trigger.body }}» # all', '"{{ trigger.body }}" # all'],
    ['«{{ trigger.body.a }} and "b"»', `'{{ trigger.body.a }} and "b"'`],
    ['«Order #{{ trigger.body.id }}»', '"Order #{{ trigger.body.id }}"'],
  ])('message: %s', (marked, fixed) => {
    expect(checkMarked(flowOf(logTask(marked)))[0].fixed).toEqual([flowOf(logTask(fixed))]);
  });
});

describe('the flow', () => {
  test('a transform needs `from` and `expression`', () => {
    const found = checkMarked(flowOf(`- id: «a»\n  type: ${TRANSFORM}\n  «expression»:\n`));
    expect(found.map(({ message }) => message)).toEqual([
      'TransformValue needs `from`.',
      '`expression` has no value. TransformValue needs `expression`.',
    ]);
  });

  test('plugin defaults can supply a property', () => {
    const defaults =
      'pluginDefaults:\n  - type: io.kestra.plugin.transform\n    values:\n      from: "{{ trigger.body }}"\n';
    checkMarked(flowOf(`- id: a\n  type: ${TRANSFORM}\n  expression: a\n`, defaults), { version: '1.3' });
  });

  test('ids are unique across branches and handlers', () => {
    checkMarked(
      flowOf(
        ifTask('a', '{{ trigger.body.x }}', logTask('m', 'b'), logTask('m', '«b»')),
        `errors:\n${logTask('m', '«a»')}`,
      ),
    );
  });

  test('aliases and merge keys are not expanded', () => {
    checkMarked(
      flowOf(
        `${logTask('&hello Hello', 'a')}${logTask('«*hello»', 'b')}`,
        'labels: &shared { a: b }\nvariables:\n  <<: «*shared»\n',
      ),
    );
  });

  test('broken YAML gets one error', () => {
    expect(check(flowOf(`${logTask('a')}  message: b\n   level: [`)).map(({ rule }) => rule)).toEqual(['yaml-syntax']);
  });
});

describe('outputs', () => {
  const reads = (id, name) => logTask(`"{{ outputs.${name}${id === 'handler' ? ' ?? 0' : ''} }}"`, id);

  test('of a task that does not exist', () => {
    expect(pebble('{{ outputs.«reshap».value }}')).toMatchObject([
      { severity: 'error', message: 'No task has the id `reshap`. Did you mean `reshape`?' },
    ]);
    expect(pebble("{{ outputs['«nope»'].value ?? 1 }}")).toMatchObject([{ severity: 'warning' }]);
    expect(pebble('{{ outputs.«my_task».value }}')[0].fixed[0]).toContain("{{ outputs['my-task'].value }}");
  });

  test('of a task that cannot have run', () => {
    const tasks = [
      reads('a', '«b»'),
      reads('b', '«b»'),
      ifTask('c', '{{ outputs.«d».value }}', reads('d', 'c'), reads('e', '«d»')),
      reads('f', '«handler»'),
      `${logTask('m', 'off')}  disabled: true\n`,
      reads('g', '«off»'),
    ];
    const text = flowOf(tasks.join('')).replace('tasks:', `errors:\n${reads('handler', 'g')}tasks:`);
    expect(checkMarked(text).map(({ message }) => message.split(',')[0])).toEqual([
      '`b` runs later',
      '`b` is this task',
      '`d` runs later',
      '`d` is in another branch',
      '`handler` runs later',
      '`off` is disabled',
    ]);
  });

  test.each([
    ['Parallel', 'concurrent: 0'],
    ['LoopUntil', 'condition: "{{ trigger.body.done }}"'],
    ['Loop', 'values: [a]'],
  ])('are not ordered inside %s', (type, property) => {
    checkMarked(
      flowOf(
        `- id: p\n  type: ${CORE}flow.${type}\n  ${property}\n  tasks:\n${(reads('a', 'b') + reads('b', 'a')).replaceAll(/^(?=.)/gm, '    ')}`,
      ),
    );
  });

  test.each([
    ['{{ outputs.«my-task».value }}', "{{ outputs['my-task'].value }}", true],
    ['{{ trigger.headers.«X-Shop-Id» | first }}', "{{ trigger.headers['X-Shop-Id'] | first }}", true],
    ['{{ trigger.body.«line-is-2a» }}', "{{ trigger.body['line-is-2a'] }}", false],
  ])('%s has a hyphen', (marked, fixed, safe) => {
    const [found] = pebble(marked);
    expect(found).toMatchObject({ rule: 'hyphenated-name', fixes: [{ safe }] });
    expect(found.fixed[0]).toContain(fixed);
  });

  test.each([
    '{{ trigger.body.n-1 }}',
    '{{ trigger.body.a-trigger.body.b }}',
    '{% set n = 1 %}{{ trigger.body.a-n }}',
    '{{ trigger.body.a-max(1, 2) }}',
  ])('%s subtracts', (template) => pebble(template));
});

test('a comment silences a rule on the next line, or in the scalar that starts there', () => {
  jsonata(
    '[\n  /* jsonata-flows-ignore: unbound-variable */\n  $a,\n  «$b»,\n  /* jsonata-flows-ignore: argument-count */\n  «$c»\n]',
  );
  checkMarked(
    flowOf(
      transformTask('[\n$a,\n$nope()\n]').replace(
        '  expression',
        '  # jsonata-flows-ignore: unbound-variable, unknown-function\n  expression',
      ),
    ),
  );
});
