import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTemplate } from '../../server/src/pebble/parse';
import { applyEdits, covers, textOf } from '../../server/src/text/span';

const { template } = fc.letrec((tie) => {
  const form = (pattern) =>
    fc
      .tuple(
        fc.array(tie('expression'), { minLength: 3, maxLength: 3 }),
        fc.array(tie('template'), {
          minLength: pattern.includes('§') ? 2 : 0,
          maxLength: pattern.includes('§') ? 2 : 0,
        }),
      )
      .map(([expressions, bodies]) =>
        pattern.replaceAll(/[_§]/g, (slot) => (slot === '_' ? expressions : bodies).pop()),
      );
  return {
    expression: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'expression' },
      fc.constantFrom('a', 'a.b', "a['}}']", '1', '2.5', "'it\\'s'", '"x"', 'null', 'f()'),
      ...[
        '_ + _',
        '_ ?? _',
        '(_ | f(_, n=_))',
        '(_ is not empty)',
        'not _',
        '(_ ? _ : _)',
        '[_, _]',
        "({'k': {'l': _}})",
        '"a#{ _ }b"',
        '(_).c[_]',
      ].map(form),
    ),
    template: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'template' },
      fc.constantFrom(
        '',
        'text ',
        '{"a": {"b": 1}} ',
        '😀\n',
        '{# {{ #}',
        '{% raw %}{{ {% endraw %}',
        '{% verbatim %}\n{{{% endverbatim %}',
      ),
      ...[
        '{{ _ }}',
        '{{- _ -}}§§',
        '{% if _ %}§{% elseif _ %}{% else %}§{% endif %}',
        '{% for x in _ %}§{% endfor %}',
        '{% set x = _ %}',
        '{% macro m(p, q=_) %}§{% endmacro %}',
        '{% filter upper %}§{% endfilter %}',
      ].map(form),
    ),
  };
});
const PIECES = [
  '{{',
  '}}',
  '{%',
  '%}',
  '{#',
  '#}',
  '#{',
  '{',
  '}',
  '"',
  "'",
  '\\',
  '(',
  ')',
  '[',
  '|',
  '.',
  '$',
  ' ',
  '\n',
  'if',
  'endif',
  'raw',
  '-',
];
const damaged = fc
  .tuple(template, fc.nat(), fc.nat(3), fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }), fc.boolean())
  .map(
    ([text, at, length, pieces, isCut]) =>
      text.slice(0, at % (text.length + 1)) +
      pieces.join('') +
      (isCut ? '' : text.slice((at % (text.length + 1)) + length)),
  );

test('a well-formed template has no problems', () => {
  fc.assert(
    fc.property(
      template,
      fc.constantFrom('1.3', '2.0'),
      (source, version) => void expect(parseTemplate(source, version).problems).toEqual([]),
    ),
  );
});

test('the tokens of any text are that text, and every range lies in it', () => {
  fc.assert(
    fc.property(fc.oneof(template, damaged), (source) => {
      const { tokens, expressions, tags, problems } = parseTemplate(source, '2.0');
      expect(tokens.map((token) => textOf(source, token)).join('')).toBe(source);
      for (const range of [...expressions, ...tags, ...problems.map(({ span }) => span)]) {
        expect(covers({ start: 0, end: source.length }, range) && range.start <= range.end).toBe(true);
      }
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 5 },
  );
});

describe('problems', () => {
  test.each([
    ['{{ a. }}', [['.', 'Expected a name after `.`.']]],
    ['{{ a | }}', [['|', 'Expected the name of a filter after `|`.']]],
    ['{{ f(a }} {{ b }}', [['(', 'This `(` is never closed.']]],
    ["{{ secret('A) }}", [["'", 'This string is never closed.']]],
    ['{{ a and {{ b }} }}', [['{{', '`{{ }}` does not nest. Write the inner expression without braces.']]],
    ['{{ a text {{ b }}', [['{{', 'This `{{` is never closed by `}}`.']]],
    ["{{ a | jq('.b')[0] }}", [['[', '`[` cannot follow a filter or a literal. Put what it applies to in `( )`.']]],
    ['{% if a %}b', [['if', 'This `if` is never closed by `{% endif %}`.']]],
    ['{% for a in b %}{% if a %}{% endfor %}', [['if', 'This `if` is never closed by `{% endif %}`.']]],
    ['{% endif %}', [['endif', 'No tag is open that this `endif` belongs to.']]],
    ['{% include "a" %}', [['include', "Kestra does not allow Pebble's `include` tag."]]],
    ['${#list[@]}', [['{#', '`{#` opens a Pebble comment, which is never closed by `#}`.']]],
    [
      '{{ $a }} and {{ b + }}',
      [
        ['$', 'Pebble does not allow `$` outside a string.'],
        ['+', 'Expected a value after `+`.'],
      ],
    ],
  ])('%j', (source, expected) => {
    expect(parseTemplate(source, '2.0').problems.map(({ span, message }) => [textOf(source, span), message])).toEqual(
      expected,
    );
  });

  test.each([
    ['{{ a && b }}{{ !c }}', '{{ a and b }}{{ not c }}'],
    ['{{ a ?: b }}', '{{ a ?? b }}'],
    ['{{ a = b }}', '{{ a == b }}'],
    ['{{ a.0 }} {{ a.contains }}', "{{ a[0] }} {{ a['contains'] }}"],
    ['{{ a } b', '{{ a }} b'],
    ['{% if a %}{% elif b %}{% endif %}', '{% if a %}{% elseif b %}{% endif %}'],
    ['{% raw %}\n{{\n{% endraw %}', '{% verbatim %}\n{{\n{% endverbatim %}'],
  ])('%j is repaired to %j', (source, expected) => {
    expect(
      applyEdits(
        source,
        parseTemplate(source, '2.0').problems.flatMap(({ repair }) => repair.edits),
      ),
    ).toBe(expected);
  });

  test.each([`{{ ${'('.repeat(50_000)} }}`, `{{ a${'.b'.repeat(50_000)} }}`, '{% if a %}'.repeat(50_000)])(
    'nesting is limited: %#',
    (source) => {
      expect(parseTemplate(source, '2.0').problems.map(({ message }) => message)).toEqual([
        expect.stringMatching(/nested more than \d+ levels/),
      ]);
    },
  );
});
