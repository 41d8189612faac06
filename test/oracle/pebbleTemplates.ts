// Generators of templates over the corpus's variables, by subject.
import fc from 'fast-check';
import { LOCALES } from '../../server/src/pebble/time/names';

const words = (text) => fc.constantFrom(...text.trim().split(/\s+/));
const phrases = (text) =>
  fc.constantFrom(
    ...text
      .split(/[\n¦]/)
      .map((one) => one.trim())
      .filter(Boolean),
  );
/** A tagged template whose holes are generators of text. */
const text = (strings, ...holes) => fc.tuple(...holes).map((values) => String.raw(strings, ...values));
const run = (piece, minLength, maxLength, glue = '') =>
  fc.array(piece, { minLength, maxLength }).map((all) => all.join(glue));
const padded = (min, max) => fc.integer({ min, max }).map((number) => String(number).padStart(2, '0'));

const atom = phrases(`s¦e¦n¦f¦i¦z¦d¦x¦big¦t¦no¦nul¦l¦ls¦le¦ln¦m¦me¦j¦dt¦lm¦lines¦missing¦m.a¦m.c¦m.zz¦l[0]¦l[5]¦lm[1].k
  s.length¦l.size¦l.first¦s.toUpperCase()¦m.get('b')¦1¦2¦0¦1.5¦true¦null¦'a'¦''¦'b,a'¦"x#{i}"¦[1, 'a']¦(f | number)¦(s | first)
  {'k': 1, 'zeta': s, 'a': nul}¦(s | split(' '))¦(m | keys)¦(m | values)¦(l | flatten)`);
// `sort` and `reverse` are left out: they change their input, which is a known difference.
const filter = words(`upper lower trim title capitalize length first last toJson string keys values flatten distinct abs
  slugify base64encode base64decode urlencode urldecode md5 sha256 number number('INT') join join(',') default('D') slice(1)
  slice(0,2) split(',') split('') chunk(2) merge(ls) merge(m) startsWith('a') endsWith('d') substringBefore('b') yaml nl2br
  substringAfterLast('b') abbreviate(4) replace({'a':'Z'}) escapeChar('double') jq('.') jq('.a') jq('.[0]') indent(2)
  nindent(1) className format(1) numberFormat date('yyyy/MM/dd') date dateAdd(1,'DAYS') timestamp regexMatch('b')`);
const { expression } = fc.letrec((tie) => {
  const inner = tie('expression');
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      atom,
      text`${inner} ${words('+ - * / % ~ == != < >= and or contains isIn ?? ???')} ${inner}`,
      { weight: 3, arbitrary: text`${inner} | ${filter}` },
      text`(${inner})`,
      text`${words('not -')} ${inner}`,
      text`${inner} is ${phrases('defined¦null¦empty¦not empty¦iterable¦map¦even¦json')}`,
      text`${inner} ? 'y' : 'n'`,
      text`fromJson(${inner})`,
      text`max(${inner}, 3)`,
    ),
  };
});
const language = fc.oneof(
  { weight: 5, arbitrary: text`{{ ${expression} }}` },
  text`{% if ${expression} %}Y{% else %}N{% endif %}`,
  text`{% for v in ${expression} %}{{ loop.index }}{{ v }}{% else %}E{% endfor %}`,
  text`{% set q = ${expression} %}a {{- q -}} b`,
  text`{% macro mm(a, b=2) %}{{ a }}{{ b }}{% endmacro %}{{ mm(${expression}) }}`,
);

const day = text`${fc.integer({ min: 1971, max: 2040 })}-${fc.oneof(padded(1, 12), words('01 03 10 12'))}-${fc.oneof(padded(1, 31), padded(25, 31))}`;
const clock = text`${fc.oneof(padded(0, 24), padded(0, 3))}:${words('00 30 59')}${phrases(':00¦:07¦:07.5¦:07.120034¦:07.123456789')}`;
const moment = fc.oneof(
  text`'${day}'`,
  text`'${day}T${clock}'`,
  text`'${day}T${clock}${words('Z +02:00 -03:30 +01 +0100 +01:00[Europe/Paris]')}'`,
  text`${fc.integer({ min: 0 })}${fc.constantFrom('', '123', '123456000', '123456789')}`,
);
const zone = words(`UTC Z GMT +05:30 -8 UTC+2 Etc/GMT+3 CET EST PST Nowhere Europe/Paris Europe/London America/New_York
  America/Los_Angeles America/Sao_Paulo Asia/Kolkata Asia/Tokyo Asia/Kathmandu Australia/Sydney Pacific/Auckland US/Eastern`);
const field = fc.tuple(
  words('G u y Y D M L d g Q w W E e c F a h K k H m s S A n N V O X x Z T'),
  fc.integer({ min: 1, max: 5 }),
);
const pattern = fc.oneof(
  run(
    field.map(([letter, count]) => letter.repeat(count)),
    1,
    2,
    ' ',
  ),
  words(`iso iso_milli sql iso_date iso_time iso_date_time iso_instant iso_local_date_time iso_offset_time iso_ordinal_date
    iso_week_date iso_zoned_date_time rfc_1123_date_time medium short`),
);
const readable = fc.oneof(
  text`${phrases('yyyy-MM-dd¦yyyyMMdd¦d/M/yy¦dd MMM uuuu¦EEEE, MMMM d, y¦YYYY-MM-dd¦yyyy-DDD¦MM/yyyy')}${fc.constantFrom('', ' HH', ' HH:mm', 'HHmmss', ' h:mm a', ' hh:mm', ' HH:mm:ss.SSS', '[ HH:mm]')}${fc.constantFrom('', 'X', 'XXX', ' Z', ' VV', 'xx')}`,
  words(
    'iso iso_sec sql_sec iso_date iso_local_date iso_date_time iso_instant iso_week_date iso_ordinal_date rfc_1123_date_time medium short',
  ),
);
const unit = words('NANOS MICROS MILLIS SECONDS MINUTES HOURS HALF_DAYS DAYS WEEKS MONTHS YEARS DAY');
const dates = fc.oneof(
  { weight: 3, arbitrary: text`{{ ${moment} | date('${pattern}', '${zone}') }}` },
  text`{{ ${moment} | dateAdd(${fc.integer({ min: -30, max: 30 })}, '${unit}', timeZone='${zone}') }}`,
  text`{{ ${moment} | ${words('timestamp timestampMilli timestampMicro timestampNano')}('${zone}') }}`,
  fc
    .tuple(moment, readable, zone, zone)
    .map(
      ([at, format, from, to]) =>
        `{{ ${at} | date('${format}', '${from}') | date(timeZone='${to}', existingFormat='${format}') }}`,
    ),
  text`{{ ${moment} | date('${readable}') | date(existingFormat='${readable}') }}`,
  text`{{ ${words('isWeekend dayOfWeek dayOfMonth monthOfYear hourOfDay isLastWorkingDay')}(${moment}) }}`,
  text`{{ isDayWeekInMonth('${day}', '${words('MONDAY friday')}', '${words('FIRST SECOND FOURTH last')}') }}`,
);

const decimal = text`${fc.constantFrom('', '-')}${fc.oneof(fc.nat(99), fc.nat())}.${fc.oneof(padded(0, 99), fc.nat())}`;
const number = fc.oneof(decimal, fc.integer(), words('i z big d (f|number)'));
const numberText = fc.oneof(
  decimal,
  fc.bigInt(-(10n ** 20n), 10n ** 20n),
  run(words('0 1 7 9 25 . . - + e x f d L'), 1, 4),
);
const specifier = text`%${run(fc.constantFrom(...'-+ 0,('), 0, 1)}${fc.constantFrom('', '', '9')}${fc.constantFrom('', '', '.0', '.2')}${words('s S d d f f f e x o b c')}`;
const numbers = fc.oneof(
  text`{% set v = '${numberText}' | number${fc.constantFrom('', '', '', "('INT')", "('LONG')", "('FLOAT')", "('DOUBLE')")} %}{{ v }} {{ v | className }}`,
  text`{{ '${decimal}' | number ${words('+ - * / % == <')} ${number} }}`,
  text`{{ '${specifier}' | format(${fc.oneof(number, atom)}) }}`,
  text`{{ ${number} | numberFormat${fc.constantFrom('', "('0.00')", "('#,##0.#')", "('#%')", "('$#,###.00')", "('0.0E0')", "('000')", "('#.#.#')")} }}`,
);

const yamlText = run(fc.constantFrom(...'ab1 \n\t:#-,*?.é"', 'no', 'null', '0.5'), 0, 4);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    yamlText,
    fc.constantFrom(1, 2.5, true, null),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.dictionary(
      fc.oneof(
        words('a b c'),
        words('d e f'),
        yamlText.filter((key) => /^.+$/.test(key)),
      ),
      tie('json'),
      { maxKeys: 3 },
    ),
  ),
}));
const yaml = text`{{ ${fc.constantFrom('', 'yaml')}(fromJson('${json.map((value) => JSON.stringify(value))}') | yaml) }}`;

// No constant is below 1: a constant string times one is a known difference.
const jqAtom = words(
  '. .i .d .p .n .s .l .o .l[0] .l[] .o[] .o[0] .o[].v .o[].k .zz 1 2.0 1.5 "a" "12" null true [] {}',
);
const jqStep =
  phrases(String.raw`length¦keys¦add¦first¦last¦sort¦unique¦min¦max¦reverse¦flatten¦floor¦round¦ceil¦sqrt¦tostring¦tonumber
  tojson¦fromjson¦type¦not¦any¦all¦values¦to_entries¦from_entries¦paths¦..¦ascii_upcase¦@csv¦@tsv¦@json¦@text¦@base64¦@uri¦@sh
  .[]¦.[]?¦.[0]¦.[1:]¦.k¦.k?¦-.¦join("-")¦split(" ")¦has("k")¦has(0)¦contains("a")¦startswith("a")¦ltrimstr("a")¦test("b")¦index("b")
  sub("a"; "x")¦map(.v)¦sort_by(.v)¦group_by(.k)¦unique_by(.k)¦max_by(.v)¦del(.k)¦.k = 1¦.v += 1¦map_values(1)¦with_entries(.)
  walk(.)¦getpath(["k"])¦"<\(.)>"¦range(2)¦limit(1; .[])¦select(. != null)`);
const { program } = fc.letrec((tie) => {
  const inner = tie('program');
  return {
    program: fc.oneof(
      { maxDepth: 3 },
      jqAtom,
      { weight: 5, arbitrary: text`${inner} | ${jqStep}` },
      { weight: 2, arbitrary: text`(${inner}) ${words('+ - * / % == < // and ,')} (${inner})` },
      text`[${inner}]`,
      text`{k: (${inner})}`,
      text`if ${inner} then ${inner} else ${jqAtom} end`,
      text`try (${inner}) catch "e"`,
    ),
  };
});

export const GENERATORS = { language, dates, numbers, yaml, jq: text`{{ j | jq('${program}') }}` };

/** Every name that is taken from `Intl`. */
export const NAMES = [
  ...LOCALES.flatMap((locale) =>
    ['MMM', 'MMMM', 'MMMMM', 'LLL', 'LLLL', 'LLLLL', 'E', 'EEEE', 'EEEEE', 'ccc', 'cccc', 'ccccc'].map(
      (name) =>
        `{% for k in 0..11 %}{{ dt | dateAdd(k, 'MONTHS', '${name}', locale='${locale.replace('-', '_')}') }} {% endfor %}`,
    ),
  ),
  ...Intl.supportedValuesOf('timeZone').flatMap((id) =>
    ['XXX', 'z', 'zzzz'].map(
      (name) => `{% for at in ['2022-01-15', '2022-07-15'] %}{{ at | date('${name}', '${id}') }} {% endfor %}`,
    ),
  ),
];
