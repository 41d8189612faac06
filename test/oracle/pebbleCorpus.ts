// Templates whose answers are recorded. Each must be simulated. `¦` parts the cases on one line.

export const VARIABLES = String.raw`{"s":"abc d","e":"","n":"12","f":"19.99","i":7,"one":1,"z":0,"d":5.0,"x":2.5,
"big":820982911946154508,"t":true,"no":false,"nul":null,"l":[3,1,2],"ls":["b","a","b"],"le":[],"ln":[1,null],
"m":{"b":1,"a":"x","c":null},"me":{},"lm":[{"k":1},{"k":2}],"lines":"a\nb\n","crlf":"a\r\nb","epoch":1700000000,
"dt":"2024-02-29T10:20:30.123456+02:00","envs":{"region":"eu","blank":""},
"j":"{\"i\":7,\"d\":5.0,\"p\":19.90,\"n\":null,\"s\":\"a b\",\"l\":[3,1.0,2],\"o\":[{\"k\":\"b\",\"v\":2},{\"k\":\"a\",\"v\":1.5}]}",
"ids":[820982911946154508,820982911946154509],
"tasks":{"a":{"state":"SUCCESS"},"b":{"state":"FAILED"},"c":{"x":{"state":"FAILED"},"y":{"state":"SUCCESS"}}},
"taskrun":{"value":"in"},"parents":[{"task":{"id":"p"}},{"taskrun":{"value":"out"}}],"each":{"out":{"in":{"value":4}}},
"rounds":[{"outputs":{"v":1}},{"outputs":{}},3],"key":"MDEyMzQ1Njc4OWFiY2RlZg=="}`.replaceAll('\n', '');

const cases = (text) =>
  text.raw[0]
    .split(/[\n¦]/)
    .map((one) => one.trim())
    .filter(Boolean);

const OPERATORS = cases`
7 / 2 ¦ 7 / 2.0 ¦ 7 % 4 ¦ 1 / 0 ¦ 1.0 / 0 ¦ '2' * 3 ¦ 'a' + 1 ¦ n + 1 ¦ n - 1 ¦ l + 4 ¦ l - one ¦ l - 1 ¦ -i ¦ +d
epoch * epoch ¦ big + 1 ¦ 0.1 + 0.2 ¦ 12345678.9 ¦ 0.0001 ¦ 1 == 1.0 ¦ '1' == 1 ¦ i != 7 ¦ s equals 'abc d' ¦ nul > 1
'b' > 'a' ¦ n > 9 ¦ i >= 7 ¦ i < x ¦ i <= 7 ¦ t and no ¦ no or s ¦ nul or t ¦ not e ¦ not nul ¦ not no == t
l contains 1 ¦ l contains one ¦ s contains 'bc' ¦ m contains 'c' ¦ ls contains ['a', 'b'] ¦ 1 isIn l ¦ 'x' isIn m
'a' ~ s | upper ¦ '' ~ m ¦ "x#{i + 1}" ¦ 1..3 ¦ 'a'..'c' ¦ t ? 1 : 2 ¦ nul ? 1 : 2 ¦ l ? 1 : 2
m.zz ?? 'd' ¦ nul ?? 'd' ¦ nul ??? 'd' ¦ e ?? 'd' ¦ s ?? 'x' | upper ¦ i ?? 0 + 5 ¦ i == missing ?? 1 ¦ (missing + 1) ?? 2
m ¦ ln ¦ m.c ¦ m['a'] ¦ m[0] ¦ l[0] ¦ l[3] ¦ l[-1] ¦ s.field ¦ {'k': 1, 'zeta': 2}
m.c is defined ¦ m.zz.y is not defined ¦ nul is null ¦ missing is null ¦ ' ' is empty ¦ me is empty ¦ l is iterable
m is iterable ¦ m is map ¦ i is even ¦ i is odd ¦ j is json ¦ s is json`;

const FILTERS = cases`
m | string ¦ s | upper ¦ 'ÀB' | lower ¦ ' a ' | trim ¦ s | capitalize ¦ s | title ¦ s | abbreviate(4) ¦ 'Zoë  x_y' | slugify
'a,b,,' | split(',') ¦ 'a.b' | split('.') ¦ 'a,b,c' | split(',', 2) ¦ s | replace({'b': '$&'}) ¦ s | replace('a', 'b')
s | replace({'(b)c': '$1'}, regexp=true) ¦ "it's" | escapeChar('shell') ¦ s | startsWith('ab') ¦ nul | startsWith('a')
s | endsWith('d') ¦ 'a.b.c' | substringBefore('.') ¦ 'a.b.c' | substringBeforeLast('.') ¦ 'a.b.c' | substringAfter('.')
'a.b.c' | substringAfterLast('.') ¦ 'Zoë' | base64encode ¦ 'Wm/Dqw==' | base64decode ¦ 'a b&' | urlencode ¦ 'a+%26' | urldecode
s | md5 ¦ s | sha1 ¦ s | sha256 ¦ s | sha512 | length ¦ s | regexMatch('b.') ¦ s | regexReplace('[a-c]', '-')
s | regexExtract('(b)c', 1) ¦ s | regexExtract('(b)c', 2) ¦ lines | indent(2) ¦ crlf | nindent(1, '>') ¦ lines | indent(i)
lines | regexMatch('b$') ¦ crlf | regexReplace('[\s$]|\S$', '-') ¦ fromJson('"a\u00a0b c"') | split('\s')
e | nindent(2) ¦ lines | nl2br ¦ crlf | nl2br ¦ m | toJson ¦ s | toJson ¦ nul | toJson ¦ m | json ¦ e | default('D') ¦ z | default(1)
missing | upper | default('D') ¦ l | first ¦ le | first ¦ l | last ¦ e | first ¦ s | first ¦ s | last | upper ¦ s | first == 'a'
s | first == ('ab' | first) ¦ s | first | string == 'a' ¦ s | first | trim ¦ [s | first] ¦ s | length ¦ i | length ¦ ln | join('-')
s | join ¦ s | slice(1, 3) ¦ l | slice(0, 4) ¦ m | keys ¦ l | keys ¦ m | values ¦ [l, [l]] | flatten ¦ l | reverse ¦ l | sort
ls | rsort ¦ ls | distinct ¦ nul | distinct ¦ l | chunk(2) ¦ l | merge(ls) ¦ m | merge({'k': 2}) ¦ m | merge(ls) ¦ -x | abs
m | keys | sort ¦ (m | keys)[0] ¦ (m | keys).size ¦ m | values | slice(1) ¦ m | keys | jq('sort') ¦ [m | keys] | flatten
s | split(' ') | sort ¦ s | split(' ') | reverse ¦ (s | split(' '))[1] ¦ 'd' isIn (s | split(' ')) ¦ s | split(' ') contains 'd'
s | split(' ') == ['abc', 'd'] ¦ ',' | split(',') is empty ¦ ls + (s | split(' ')) ¦ [l] | flatten | sort ¦ e | jq('.a')
s | className ¦ i | className ¦ 1 | className ¦ x | className ¦ s | first | className
n | number + 1 ¦ i | number ¦ s | number ¦ '010' | number ¦ '08' | number ¦ '0x1F' | number ¦ '1e3' | number ¦ f | number
f | number | className ¦ f | number * 3 ¦ f | number * 1.0 ¦ f | number == 19.99 ¦ f | number('DOUBLE') == 19.99
'123456.789' | number | className ¦ f | number('INT') ¦ n | number('LONG') | className ¦ n | number('FLOAT') ¦ n | number('BIGINTEGER')
1234.5678 | numberFormat ¦ 2.675 | numberFormat('0.00') ¦ big | numberFormat('#,###') ¦ x | numberFormat('#%') ¦ n | numberFormat('0')
'%s: %d' | format(s, i) ¦ '%.2f' | format(1.005) ¦ '%,.1f|%05d|%-4s|%x' | format(1234.56, i, 'a', 255) ¦ '%d' | format(x)
'%.2f' | format(i) ¦ '%2$s %1$S %%' | format('a', 'b') ¦ '%s %s' | format(1) ¦ '%.2e' | format(12345.678)
m | yaml ¦ lm | yaml ¦ nul | yaml ¦ {'a': [l, me], 'b': lines} | yaml ¦ ['yes', n, 'a: b', 'a,b', '*', e, ' a', '- a'] | yaml`;

const DATES = cases`
dt | date ¦ dt | date('yyyy-MM-dd HH:mm', 'Europe/Paris') ¦ dt | date('EEEE d MMMM, h a z', 'America/New_York')
dt | date('EEEE d MMMM', locale='fr_FR') ¦ dt | date('d MMMM, LLLL', locale='pl') ¦ '2024-12-30' | date('YYYY w W e QQQ D')
dt | date('full', 'Asia/Tokyo') ¦ dt | date('long') ¦ dt | date('medium') ¦ dt | date('short') ¦ dt | date('iso_milli', '+05:30')
dt | date('iso_sec') ¦ dt | date('sql') ¦ dt | date('sql_milli') ¦ dt | date('sql_sec') ¦ dt | date('iso_date') ¦ dt | date('iso_time')
dt | date('iso_date_time', 'Europe/London') ¦ dt | date('iso_instant') ¦ dt | date('iso_local_date') ¦ dt | date('iso_local_time')
dt | date('iso_local_date_time') ¦ dt | date('iso_offset_time') ¦ dt | date('iso_ordinal_date') ¦ dt | date('iso_week_date')
dt | date('iso_zoned_date_time') ¦ dt | date('rfc_1123_date_time') ¦ dt | date('yyyy-MM-ddTHH') ¦ dt | date("HH 'o''clock' O XXX VV", 'GMT+2')
dt | date(timeZone='PST') ¦ dt | date(timeZone='europe/paris') ¦ s | date ¦ '2024-02-30' | date ¦ '2024-02-29 10:00' | date
'31/04/2024' | date(existingFormat='dd/MM/yyyy') ¦ 'Mar 5, 24 3:07 PM' | date(existingFormat='MMM d, yy h:mm a')
'2024-03-05 03:07' | date(existingFormat='yyyy-MM-dd hh:mm') ¦ '2024-03-05' | date(existingFormat='YYYY-MM-dd')
'Tue, 5 Mar 2024 10:00:00 GMT' | date(existingFormat='rfc_1123_date_time') ¦ '2024-03-31T02:30' | date(timeZone='Europe/Paris')
'2024-10-27T02:30' | date(timeZone='Europe/Paris') ¦ epoch | date ¦ (epoch + 0) | date ¦ 1700000000123 | date ¦ -170000000012 | date
1700000000123456000 | date ¦ 1700000000123456789 | date ¦ dt | dateAdd(1, 'YEARS') ¦ dt | dateAdd('-1', 'MONTHS', 'sql_sec')
dt | dateAdd(1, 'days') ¦ dt | dateAdd(3, 'HALF_DAYS') ¦ '2024-03-30T12:00' | dateAdd(1, 'DAYS', timeZone='Europe/Paris')
'2024-03-30T12:00+01:00' | dateAdd(1, 'DAYS', timeZone='Europe/Paris') ¦ '2024-03-30T12:00' | dateAdd(24, 'HOURS', timeZone='Europe/Paris')
dt | timestamp ¦ '2024-01-01' | timestamp('Asia/Kolkata') ¦ dt | timestampMilli ¦ dt | timestampMicro + 1 ¦ dt | timestampNano
isWeekend('2024-03-02') ¦ dayOfWeek('2024-03-01T23:00:00-08:00') ¦ dayOfMonth(dt) ¦ monthOfYear(dt) ¦ hourOfDay(dt)
hourOfDay('2024-03-02') ¦ isDayWeekInMonth(dt, 'thursday', 'LAST') ¦ isDayWeekInMonth(dt, 'THURSDAY', 'FOURTH')
isLastWorkingDay('2024-03-29') ¦ isLastWorkingDay('2024-03-29', 'FRIDAY,SATURDAY') ¦ now() | length`;

const FUNCTIONS = cases`
fromJson(j).p ¦ fromJson(m) ¦ fromJson(nul) ¦ fromJson('{') ¦ json(j).i ¦ range(1, 7, 3) ¦ range('e', 'a', -2) ¦ max(1, x) ¦ min(i, 3)
yaml('a: [1, 2.0, yes, "no", ~, 2024-01-01]') ¦ yaml('{a: &v 1, b: *v}') ¦ yaml('a: b: c') ¦ yaml(e) ¦ yaml(lm | yaml)
uuid() | length ¦ uuid() | slice(14, 15) ¦ nanoId() | length ¦ nanoId(3, 'x') ¦ nanoId(i) | length ¦ nanoId(0) ¦ nanoId(1001)
randomInt(4, 5) ¦ randomInt(5, 4) ¦ randomInt(z, i) ¦ decrypt(key, encrypt(key, 'Zoë')) ¦ encrypt(key, s) | length ¦ encrypt('YQ==', s)
decrypt(key, 'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA') ¦ env('region') ¦ env('blank', 'd') ¦ env('other') ¦ tasksWithState('failed')
currentEachOutput(each).value ¦ currentEachOutput(m) ¦ loopOutputs(rounds, 'v') ¦ printContext().s ¦ fetchContext().m ¦ nothing()
s.length ¦ s.length() ¦ s.toUpperCase() ¦ s.toLowerCase ¦ s.trim().isEmpty() ¦ e.blank ¦ s.startsWith('a') ¦ s.indexOf('c')
s.replace('b', '$') ¦ s.replaceAll('[ab]', '') ¦ s.matches('abc') ¦ s.split(' ') ¦ s.substring(1) ¦ s.substring(one) ¦ s.charAt(z) == 'a'
l.size ¦ l.size() ¦ l.length ¦ l.empty ¦ l.first ¦ le.last ¦ l.get(0) ¦ l.get(z) ¦ m.size ¦ m.size() ¦ m.get('a') ¦ m.get('zz')
m.getOrDefault('zz', 1) ¦ m.containsKey('c') ¦ m.keySet() ¦ x.intValue() ¦ i.toString() + 1 ¦ nul.toString()`;

const JQ = cases`
. ¦ .zz ¦ .o[1].k ¦ .l[] ¦ .l[-1] ¦ .l[1:] ¦ empty ¦ .i.a ¦ .i.a? ¦ .n // "d" ¦ has("n") ¦ keys ¦ .o | map(.v) | add
.o[] | select(.v > 1.5) | .k ¦ .o | sort_by(.k) | first ¦ .o | group_by(.k) | length ¦ [.o[] | {key: .k, value: .v}] | from_entries
[.o[] | {k, v}] | from_entries ¦ with_entries(select(.value == 7)) ¦ [paths] | length ¦ [leaf_paths] | length ¦ {b: 1, a: 2} | walk(.)
.d ¦ .d * 2 ¦ -.d ¦ .p ¦ .p | floor ¦ .p * 100 | round | tostring ¦ .d | tostring ¦ "\(.d) \(.p | ceil)" ¦ .l | tojson ¦ .l | join(",")
.l | @csv ¦ .l | @text ¦ "19.90" | tonumber ¦ "5.0" | tonumber ¦ .l | add / length ¦ 16 | sqrt ¦ pow(2; 3) ¦ .i / 0 ¦ .i % 4
.s | ascii_upcase ¦ .s | split(" ") ¦ .s | test("B"; "i") ¦ .s | gsub(" "; "-") ¦ .s | capture("(?<w>[a-z])") ¦ .s | @base64
"a!(é)" | @uri ¦ .i | ltrimstr("a") ¦ .s | reverse ¦ .n | has("a") ¦ last(empty) ¦ [limit(2; .l[])] ¦ .l[] |= . + 1 | .l ¦ del(.o)
reduce .l[] as $n (0; . + $n) ¦ if .i > 1 then "y" else "n" end ¦ if .i then 1 end ¦ .l.[0] ¦ {a: 1,} ¦ try error("x") catch "e"
0 | todate ¦ 0 | todateiso8601 ¦ "2024-01-01T00:00:00Z" | fromdateiso8601 ¦ 0 | strftime("%Y") ¦ .s | trim ¦ .i | abs ¦ pick(.i)
.s | @base32 ¦ env ¦ $ENV ¦ input ¦ .i | IN(7) ¦ add(.l[]) ¦ def trim: "mine"; trim ¦ {trim: 1} ¦ "trim if" ¦ true or todate`;

const JQ_INPUTS = cases`
m | jq('has("c")') ¦ (j | jq('.') | first).n is null ¦ s | jq('.') ¦ nul | jq('.') ¦ ids | jq('.[]') ¦ ids | jq('map(tostring)')
ids | jq('.[0] == .[1]') ¦ ids | jq('unique') ¦ ids | jq('"id \(.[1])"') ¦ ids | jq('{id: .[0], n: (length * 2)}')`;

const TAGS = cases`
{% if 'false' %}y{% endif %} ¦ {% if z %}a{% elseif e %}b{% else %}c{% endif %} ¦ {% if l %}y{% endif %} ¦ {% if nul %}y{% endif %}
{% for v in ls %}{{ loop.index }}{{ loop.revindex }}{{ loop.first }}{{ loop.last }}{{ loop.length }}{{ v }} {% endfor %}
{% for v in le %}a{% else %}b{% endfor %} ¦ {% for v in nul %}a{% else %}b{% endfor %} ¦ {% for v in s %}a{% endfor %}
{% for v in m %}{{ v.key }}{{ v.getValue() }} {{ v }};{% endfor %} ¦ {% set q = 0 %}{% for v in l %}{% set q = q + v %}{% endfor %}{{ q }}
{% macro p(a, b='!') %}{{ a }}{{ b }}{% endmacro %}{{ p(l) }}{{ p(b=1, a=2) }} ¦ {% macro p() %}{{ s }}{% endmacro %}{{ p() }}
{% filter upper | abbreviate(4) %}{{ s }}{% endfilter %} ¦ {% block 'b' %}{{ i }}{% endblock %} ¦ {% verbatim %} {{ a }}{% endverbatim %}
{% block b %}{{ l }}{% endblock %}{{ block('b') }}{{ block('none') }} ¦ {% block b %}{{ parent() }}{% endblock %}
a {{- s -}} b {{-i}} ¦ a{# c #}b ¦ {"a":{"b":{{ i }}}} ¦ {% include 'a' %} ¦ {% if t %}a{% elif t %}b{% endif %} ¦ {{ s ?: 1 }}`;

const printing = [
  ...OPERATORS,
  ...FILTERS,
  ...DATES,
  ...FUNCTIONS,
  ...JQ_INPUTS,
  ...JQ.map((one) => `j | jq('${one}')`),
];

export const CORPUS = [...printing.map((expression) => `{{ ${expression} }}`), ...TAGS];
