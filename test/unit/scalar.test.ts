import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Document, Scalar } from 'yaml';
import { parseYaml, valueOf } from '../../server/src/flow/yaml';
import { editScalar } from '../../server/src/text/scalarEdits';
import { applyEdits, textOf } from '../../server/src/text/span';

const scalarIn = (text) =>
  parseYaml(text)
    .flatMap(({ nodes }) => nodes)
    .find((node) => node.text?.value.includes('X')).text;

describe('a range of the value, in the file', () => {
  test.each([
    ['plain', 'k: X «abc» d\n'],
    ['plain over lines', 'k: X a\n   «abc»\n'],
    ['single quotes', "k: 'X''s «abc»'\n"],
    ['escapes', 'k: "X\\t\\u00e9\\x41\\U0001F600\\"\\\\ «abc»"\n'],
    ['an escaped line break', 'k: "X \\\n    «abc»"\n'],
    ['a literal block', 'k: |\n    X\n\n      «abc»\n'],
    ['a folded block', 'k: >-\n  X\n  y\n\n  «abc»\n'],
    ['an indentation indicator and a comment', 'k: |2 # abc\n     X\n  «abc»\n'],
    ['CRLF', 'k: |\r\n  X\r\n  «abc»\r\n'],
    ['a byte order mark and emoji', '\uFEFFk: X 😀😀 «abc»\n'],
    ['a later document', 'a: 1\n---\nk: [ 1, "X «abc»" ]\n'],
  ])('%s', (_, marked) => {
    const text = marked.replaceAll(/[«»]/g, '');
    const scalar = scalarIn(text);
    const start = scalar.value.lastIndexOf('abc');
    const expected = marked.indexOf('«');
    expect(scalar.toFile({ start, end: start + 3 })).toEqual({ start: expected, end: expected + 3 });
    expect(scalar.fromFile(expected + 1)).toBe(start + 1);
  });

  test('an escape is marked whole', () => {
    const text = 'k: "X\\u00e9z"';
    expect(textOf(text, scalarIn(text).toFile({ start: 1, end: 2 }))).toBe('\\u00e9');
  });

  test('the key is outside the scalar', () => {
    expect(scalarIn('key: X').fromFile(1)).toBeUndefined();
  });
});

describe('an edit to the value, in the file', () => {
  test.each([
    ['k: X\n', 'a.b', 'k: a.b\n'],
    ['k: X # note\n', '{ "a": 1 }', `k: '{ "a": 1 }' # note\n`],
    ['k: X\n', 'yes', "k: 'yes'\n"],
    ['k: [ X, b ]\n', 'a, c', "k: [ 'a, c', b ]\n"],
    ['k: "a X"\n', '"b"\n', 'k: "a \\"b\\"\\n"\n'],
    ["k: 'a X'\n", "'b'", "k: 'a ''b'''\n"],
    ['k: |\r\n    a X\r\n    c\r\n', 'b\n  d', 'k: |\r\n    a b\r\n      d\r\n    c\r\n'],
    ['k: > # note\n  a X\n  c\nl: 1\n', 'b\nd', 'k: | # note\n  a b\n  d c\nl: 1\n'],
  ])('%j with %j', (text, replacement, expected) => {
    const scalar = scalarIn(text);
    const start = scalar.value.indexOf('X');
    expect(applyEdits(text, editScalar(scalar, [{ start, end: start + 1, text: replacement }]))).toBe(expected);
  });
});

describe('generated scalars', () => {
  const piece = fc.constantFrom(
    'a',
    'word',
    ' ',
    '  ',
    '\n',
    '\n\n',
    '\n  ',
    '\t',
    '"',
    "'",
    '\\',
    '#',
    ' #',
    ': ',
    '{',
    '}',
    ',',
    '- ',
    'é',
    '😀',
    '\u2028',
    '\x07',
  );
  const words = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const file = fc
    .record({
      value: fc.tuple(words, words).map((sides) => sides.join('X')),
      type: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'),
      indent: fc.integer({ min: 1, max: 4 }),
      lineWidth: fc.constantFrom(0, 12),
      inBrackets: fc.boolean(),
      crlf: fc.boolean(),
      prefix: fc.constantFrom('', '\uFEFF', 'first: 1\n---\n'),
    })
    .map(({ value, type, indent, lineWidth, inBrackets, crlf, prefix }) => {
      const document = new Document({
        tasks: [{ id: 'a', key: Object.assign(new Scalar(value), { type }), after: 'b' }],
      });
      document.getIn(['tasks', 0]).flow = inBrackets;
      const text = prefix + document.toString({ indent: indent + 1, lineWidth, minContentWidth: 0 });
      return crlf ? text.replaceAll('\n', '\r\n') : text;
    })
    .filter((text) => parseYaml(text).every(({ problems }) => problems.length === 0));

  test('each visible character maps to itself or to its escape, and back', () => {
    fc.assert(
      fc.property(file, (text) => {
        const scalar = scalarIn(text);
        let previous = 0;
        for (const { 0: character, index } of scalar.value.matchAll(/[^]/gu)) {
          const range = scalar.toFile({ start: index, end: index + character.length });
          expect(range.start).toBeGreaterThanOrEqual(previous);
          expect(range.end).toBeLessThanOrEqual(scalar.body.end);
          previous = range.end;
          if (/[ \t\n]/.test(character)) continue;
          const written = textOf(text, range);
          if (written !== character)
            expect(parseYaml(scalar.style === 'single' ? `'${written}'` : `"${written}"`)[0].root.value).toBe(
              character,
            );
          expect(scalar.fromFile(range.start)).toBe(index);
        }
      }),
    );
  });

  test('an edit changes the value as asked, and nothing else in the file', () => {
    fc.assert(
      fc.property(file, fc.nat(), fc.nat(4), words, (text, at, length, replacement) => {
        const scalar = scalarIn(text);
        const characters = [...scalar.value];
        const offsetOf = (count) => characters.slice(0, count).join('').length;
        const first = at % (characters.length + 1);
        const edit = { start: offsetOf(first), end: offsetOf(first + length), text: replacement };
        const { root, problems } = parseYaml(applyEdits(text, editScalar(scalar, [edit]))).at(-1);
        expect(problems).toEqual([]);
        const task = { id: 'a', key: applyEdits(scalar.value, [edit]), after: 'b' };
        expect(valueOf(root)).toEqual(new Map([['tasks', [new Map(Object.entries(task))]]]));
      }),
    );
  });
});
