/**
 * Makes jq 1.8 answer as Kestra's jq does, a Java port of 1.6. jq compiles operators and `@formats` to calls, so a
 * definition in front of the program can replace those too.
 */
import { code } from '../../text/words';
import { NotSimulated, PebbleError } from '../errors';

/** The exit code with which a program stops, uncatchably, where Kestra's answer is not known. */
export const UNKNOWN = 77;

/** Java computes with all 64 bits of a whole number, and jq with 53. */
const LONG = 2 ** 53;
const ARITHMETIC = ['_plus', '_minus', '_multiply', '_divide', '_mod'];
const ADD = 'def add: reduce .[] as $item (null; . + $item);';

const MATH =
  'acos asin atan cbrt ceil cos cosh exp exp10 exp2 expm1 floor log log10 log1p log2 round sin sinh sqrt tan tanh';

/** Kestra's builtins, and the words of the language. */
const KNOWN = new Set(
  `${MATH} add all any arrays ascii_downcase ascii_upcase atan2 booleans builtins capture combinations contains del
  delpaths empty endswith error explode finites first flatten from_entries fromdateiso8601 fromjson getpath group_by
  gsub has implode in index indices infinite inside isfinite isinfinite isnan isnormal iterables join keys keys_unsorted
  last leaf_paths length limit ltrimstr map map_values match max max_by min min_by nan normals not now nth nulls numbers
  objects path paths pow range recurse recurse_down reverse rindex rtrimstr scalars scan select setpath sort sort_by
  split splits startswith strings sub test to_entries todateiso8601 tojson tonumber tostring transpose type unique
  unique_by until utf8bytelength values walk while with_entries
  and as break catch def elif else end false foreach if import include label module null or reduce then true try`.split(
    /\s+/,
  ),
);

/** `_jq_name` is what `name` was before. */
const replacing = (head: string, body: string): string => {
  const call = head.replaceAll('$', '');
  return `def _jq_${call}: ${call}; def ${head}: ${body};`;
};

const HELPERS = String.raw`
def _unknown($what): $what | halt_error(${UNKNOWN});
def _is($kind): type == $kind;
def _rounded: if _is("number") then . * 1 else . end;
def _exact: if type != "number" then . elif fabs >= ${LONG} then _unknown("Computing with more than 53 bits") else . * 1 end;
def _double: if isnan then _unknown("NaN") else _exact end | if . == trunc then "\(.).0" | tonumber else . end;
def _leaves(f): if type == "array" or type == "object" then .[] |= _leaves(f) else f end;
def _printedNumbers(f): if type == "number" then f elif type == "string" then .
  elif tojson | test("\\.0\\b|\\d[eE]|0\\.000|\\d{8}\\.|-0\\b") then _leaves(if type == "number" then f else . end) else . end;
def _inDecimals: if (fabs < 0.001 or fabs >= 1e7) and . != 0 and (tojson | contains(".") or contains("e") or contains("E"))
  then _unknown("The text of a number that Java prints with an exponent") else . end;
def _asJava: _printedNumbers(_inDecimals);
def _asJq: _printedNumbers(if fabs < ${LONG} then . + 0 else . end | _inDecimals);
`;

const BUILTINS = [
  ...MATH.split(' ').map((name) => replacing(name, `_jq_${name} | _double`)),
  replacing('atan2($y; $x)', '_jq_atan2($y; $x) | _double'),
  replacing('pow($x; $y)', '_jq_pow($x; $y) | if isnan then _unknown("NaN") else _exact end'),
  replacing('length', 'if _is("number") then _jq_length | _exact else _jq_length end'),
  replacing('range($from; $to)', '_jq_range($from | _rounded; $to)'),
  replacing('range($from; $to; $by)', '_jq_range($from | _rounded; $to; $by)'),
  replacing(
    'tonumber',
    String.raw`if _is("string") then trim | if test("^[-+.0-9]+[dDfF]$|^[-+]?(nan|inf)"; "i")
      then _unknown("Reading the number \(.)") else _jq_tonumber | _exact end else _jq_tonumber end`,
  ),
  replacing('tostring', '_asJq | _jq_tostring'),
  replacing('tojson', '_asJq | _jq_tojson'),
  replacing('join($glue)', '[.[] | _asJava] | _jq_join($glue)'),
  ...['index', 'rindex', 'indices'].map((name) =>
    replacing(
      `${name}($part)`,
      `if _is("object") then error("an object has no positions") else _jq_${name}($part) end`,
    ),
  ),
  replacing('has($key)', '. != null and _jq_has($key)'),
  replacing('ltrimstr($text)', 'if _is("string") and ($text | _is("string")) then _jq_ltrimstr($text) else . end'),
  replacing('rtrimstr($text)', 'if _is("string") and ($text | _is("string")) then _jq_rtrimstr($text) else . end'),
  replacing('reverse', 'if _is("array") or length == 0 then _jq_reverse else error("only a list can be reversed") end'),
  replacing('limit($count; f)', 'if $count < 0 then f else _jq_limit($count; f) end'),
  replacing('last(f)', '[_jq_last(f)][0]'),
  replacing('error', 'values | _jq_error'),
  replacing(
    'fromdateiso8601',
    String.raw`if test("^[-0-9]{10}T[:0-9]{8}Z$") then _jq_fromdateiso8601 else error("\(.) is not a time in UTC to the second") end`,
  ),
  replacing(
    '_modify(paths; f)',
    `_jq__modify(paths; [first(f)] | if . == [] then _unknown("An update that gives nothing") else .[0] end)`,
  ),
  String.raw`
def error(message): message | error;
def nan: _unknown("NaN");
def infinite: _unknown("Infinity");
def builtins: _unknown("The list of builtins");
def nth($index; f): if $index < 0 then error("nth takes no negative index") else last(limit($index + 1; f)) end;
def paths: paths(. != null);
def leaf_paths: paths(scalars);
def recurse_down: recurse;
def recurse(f): recurse(f; . != null);
def map_values(f): .[] |= f;
def walk(f): if _is("array") then map(walk(f))
  elif _is("object") then to_entries | sort_by(.key) | map({(.key): (.value | walk(f))}) | add // {} else . end | f;
def from_entries: def _under($names): . as $entry | [$names[] | select(in($entry)) | $entry[.]][0];
  map({(_under(["key", "Key", "name", "Name"])): _under(["value", "Value"])}) | add // {};
def with_entries(f): to_entries | map(f) | from_entries;
def add(f): error("Kestra's jq has no add with an argument");`,
  replacing(
    'format($name)',
    String.raw`if $name == "text" then _asJava | _jq_tostring
      elif $name == "uri" then _asJq | _jq_format("uri") | reduce (["21", "!"], ["27", "'"], ["28", "("], ["29", ")"],
        ["2A", "*"]) as [$hex, $mark] (.; split("%" + $hex) | _jq_join($mark))
      elif $name == "html" then _asJq | _jq_format("html") | split("&#39;") | _jq_join("&apos;")
      elif $name | IN("json", "csv", "tsv", "sh", "base64", "base64d") then _asJq | _jq_format($name)
      else error("Kestra's jq has no @" + $name) end`,
  ),
  replacing('_negate', '_jq__negate | _exact'),
  replacing(
    '_multiply(a; b)',
    'b as $b | a as $a | _jq__multiply($a; $b) | if . != "" then . elif $a == 0 or $b == 0 then null else first($a, $b | strings) end',
  ),
].join('\n');

const WITHOUT_LONGS = [
  ...ARITHMETIC.map((name) =>
    replacing(`${name}(a; b)`, `_jq_${name}(a; b) | if type == "number" and fabs >= ${LONG} then _exact else . end`),
  ),
  ADD,
].join('\n');

const WITH_LONGS = [
  ...ARITHMETIC.map((name) =>
    replacing(
      `${name}(a; b)`,
      `b as $b | a as $a | _jq_${name}($a; $b) | if $a == null or $b == null then . else ($a, $b | _exact | empty), _exact end`,
    ),
  ),
  ADD,
  // Java compares numbers as doubles, so long ids that are close together count as equal.
  ...['_equal', '_notequal', '_less', '_lesseq', '_greater', '_greatereq'].map((name) =>
    replacing(`${name}(a; b)`, `_jq_${name}(a | _leaves(_rounded); b | _leaves(_rounded))`),
  ),
  ...['sort', 'unique', 'min', 'max', 'group'].map((name) =>
    replacing(`${name}_by(f)`, `_jq_${name}_by(f | _leaves(_rounded))`),
  ),
  ...['sort', 'unique', 'min', 'max'].map((name) => `def ${name}: ${name}_by(.);`),
].join('\n');

const NEWER_SYNTAX: readonly (readonly [RegExp, string])[] = [
  [/(?:\.[A-Za-z_]\w*|["\])?])\.\[/, 'a dot before `[`. Write `.a[0]`'],
  [/\?\/\/\s*[$[{][^|]*\|/, '`?//`'],
  [/,\s*\}/, 'a comma before `}`'],
  [/\$(?:ENV|__loc__|ARGS)\b/, '`$ENV`, `$ARGS` or `$__loc__`'],
  [/(?<![\w.])\d+\.(?!\d)/, 'a number that ends in a dot'],
];

/** The program to give jq 1.8. Throws if Kestra would not compile it, or if its answer cannot be known. */
export function inKestrasDialect(program: string, now: Date, hasLongNumbers: boolean): string {
  const bare = withoutText(program);
  const words = [...bare.matchAll(/(?<![\w.$@])([A-Za-z_]\w*)\b(?!\s*:)(\s*\()?/g)];
  const count = (word: string): number => words.filter(([, name]) => name === word).length;
  const lacking = count('if') > count('else') ? '`if` without `else`' : NEWER_SYNTAX.find(([it]) => it.test(bare))?.[1];
  if (lacking) throw new PebbleError(`Unable to parse jq value: Kestra's jq does not allow ${lacking}`);
  if (/\bcatch\b(?!\s*(?:"\s*"|-?\d|null\b|true\b|false\b|empty\b|\[\]|\{\}))/.test(bare)) {
    throw new NotSimulated('The wording of a jq error is not simulated, and this `catch` may read it.');
  }
  if (/\btry\b(?:(?!\bcatch\b)[^])*\btry\b/.test(bare))
    throw new NotSimulated('A jq `try` in another is not simulated.');
  if (/(?:\.\w*|[\])])\[(?![^\]]*\b(?:floor|ceil|round)\b)[^\]]*(?<!\/)\/(?!\/)/.test(bare)) {
    throw new NotSimulated('A jq index that may have a fraction is not simulated. Add `| floor`.');
  }
  // Kestra misses a function only when it is called.
  const missing = words.flatMap(([, name = '', bracket]) => {
    const heads = KNOWN.has(name) ? [] : bracket ? ['(a)', '(a; b)', '(a; b; c)', '(a; b; c; d)'] : [''];
    return heads.map((head) => `def ${name}${head}: error("Kestra's jq has no ${code(name)}");`);
  });
  // On its own `@text` prints numbers as `tostring` does, and not as a string with `\( )` does.
  const body = program.replace(/@text\b(?!\s*")/g, (text, at: number) => (bare[at] === '@' ? 'tostring' : text));
  const clock = `def now: ${now.getTime() / 1000};`;
  return [HELPERS, BUILTINS, hasLongNumbers ? WITH_LONGS : WITHOUT_LONGS, clock, ...new Set(missing), body].join('\n');
}

/** Kestra's `try`, and its `?` after anything but a path, also catch what fails later in the pipe. */
export function catchesLaterErrors(program: string): boolean {
  return /(?<![\w.$])try\b|(?:\)|(?<![\w.])[a-z]\w*)\?/.test(withoutText(program));
}

/** The program with spaces in place of its comments and of the text in its strings. */
function withoutText(program: string): string {
  const open: ('string' | 'bracket')[] = [];
  let bare = '';
  while (bare.length < program.length) {
    const isText = open.at(-1) === 'string';
    const token = isText ? /\\[^]|[^]/y : /#.*|[^]/y;
    token.lastIndex = bare.length;
    const [text = ' '] = token.exec(program) ?? [];
    const opens = text === (isText ? '\\(' : '(');
    if (opens) open.push('bracket');
    else if (text === (isText ? '"' : ')')) open.pop();
    else if (text === '"') open.push('string');
    const isBlank = isText ? text !== '"' && !opens : text.startsWith('#');
    bare += isBlank ? ' '.repeat(text.length) : text;
  }
  return bare;
}
