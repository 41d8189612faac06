// Generates JSONata that works on awkward data: nulls, whole decimals, long ids, emoji and keys of digits.
import fc from 'fast-check';

export const INPUT = `{"n":3,"neg":-2,"f":2.5,"w":5.0,"tiny":0.00001,"ms":1717243200123,"id":820982911946154508,"z":0,
"s":"Ada Lovelace","e":"","emoji":"😀é€b","num":"12.50","t":true,"nil":null,"none":[],"one":[4],
"ints":[3,1,2,1],"mixed":[1.5,2,5.0],"holes":[1,null,2],"words":["b","a","b"],"nest":[[1,2],[3],[]],
"o":{"b":1,"10":2,"x":null,"2":"two"},"blank":{},
"rows":[{"k":"a","v":2,"tags":["p"],"d":null},{"k":"b","v":1.5,"tags":["p","q"]},null,{"k":"a","v":2,"tags":[]}]}`.replaceAll(
  '\n',
  '',
);
export const LIST_INPUT = '[{"k":"a","v":1,"tags":["p"]},{"k":"b","v":2.0,"d":null},[{"k":"c"}],null]';

const oneOf = (text) => fc.constantFrom(...text.split(/\s+/));
const template = (parts, ...holes) =>
  fc.tuple(...holes).map((values) => parts.reduce((text, part, index) => text + values[index - 1] + part));
const listOf = (item, maxLength, separator = ', ') =>
  fc.array(item, { maxLength }).map((items) => items.join(separator));

const field = oneOf(
  'n neg f w tiny ms id z s e emoji num t nil none one ints mixed holes words nest o blank rows nope',
);
const inner = oneOf('k v d tags $ `10` b x');
const literal = oneOf('0 1 2 -1 0.1 1.5 1e21 "a" "" "10" "k" true false null [] {}');
const BUILTINS = `sum count max min average string length substring substringBefore substringAfter lowercase uppercase trim
  pad contains split join replace number abs floor ceil round power sqrt formatBase boolean not exists type append
  reverse sort distinct zip keys lookup spread merge clone base64encode encodeUrlComponent encodeUrl decodeUrl single`;

const { value } = fc.letrec((tie) => {
  const any = tie('value');
  const lambda = fc.oneof(
    template`function($a) { ${tie('body')} }`,
    template`function($a, $b) { ${tie('body')} }`,
    template`$${oneOf(BUILTINS)}`,
    template`$${oneOf('substring append round pad')}(?, ${literal})`,
  );
  const step = fc.oneof(
    inner,
    inner,
    oneOf('* **'),
    template`(${any})`,
    template`[${inner}]`,
    template`{"r": ${inner}}`,
  );
  const subject = fc.oneof(field, oneOf('rows rows $ $$'), template`(${any})`);
  return {
    body: fc.oneof(
      oneOf(
        '$a $b $a.k $a.v $a=null $a>1 $a&$b $a+$b $a.v>$b.v $a>$b {"r":$a} [$a] $keys($a) $type($a) {$a.k:$a.v} $keys($a)[] ($sort($a))[0] $reverse($a){k:v}',
      ),
      any,
    ),
    value: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      fc.oneof(field, field, inner, literal),
      template`$${oneOf(BUILTINS)}(${any})`,
      template`$${oneOf(BUILTINS)}(${listOf(any, 3)})`,
      template`(${any} ${oneOf('+ - * / % = = != < >= & in and or ?? ?:')} ${any})`,
      template`${subject}.${step}`,
      template`${subject}.${step}${oneOf('[] [0] [-1] [v] [k="a"] [$=null] [w] .k')}`,
      template`${subject}[${any}]`,
      template`(${subject}^(${oneOf('$ >$ v >k,v')}))`,
      template`(${subject}{${oneOf('k $string(v) "1" $string($)')}: ${any}})`,
      template`(${field}${oneOf('#$i @$r')}${oneOf('.[$i,$r] .{"i":$i,"r":$r.k} {k:$i} [$i>0] .k')})`,
      template`rows.tags.${oneOf('%.k {"p":%.v} [%.k]')}`,
      template`[${listOf(any, 3)}]`,
      template`[${any}..${oneOf('2 n w nope')}]`,
      template`{"b": ${any}, "2": ${any}}`,
      template`(${any} ? ${any} : ${any})`,
      template`-(${any})`,
      template`$${oneOf('map map filter each sift reduce sort single')}(${any}, ${lambda})`,
      template`(${any} ~> ${lambda})`,
      template`(${any} ~> |${oneOf('$ rows o *')}|{"3": ${oneOf('k v d b null')}}, ${oneOf('"k" ["10","b"] nope')}|)`,
      template`($x := ${any}; [$x, ${any}])`,
      template`$eval(${oneOf('"n+1" "$" "$sum(mixed)" "o" "1+"')})`,
    ),
  };
});

const atom =
  oneOf(String.raw`a b A é 1 - . \. \d \D \w \W \s \S \h \b \p{L} \p{Lu} \P{Alpha} \p{Punct} [a-c] [^a] [\w-] [a-z&&[^b]]
  [\s.] \x41 \u00e9 \Qa.\E \n 😀 ^ $ \A \z \Z \R \- \e \y \1 (?i) (?s) {x} \/`);
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('')),
  piece: template`${fc.oneof(
    { maxDepth: 2 },
    atom,
    atom,
    template`(${fc.constantFrom('', '', '?:', '?=', '?!', '?>', '?i:', '?<n>', '?<=', '?<a_b>')}${tie('pattern')})`,
    template`(${tie('pattern')}|${tie('pattern')})`,
  )}${fc.constantFrom('', '', '', '', '*', '+', '?', '+?', '++', '{2}', '{1,}')}`,
}));
const regex = template`/${pattern}/${fc.constantFrom('', '', 'i', 'm')}`;
const text = fc
  .constantFrom('ab a.b', 'Aé-É 1\n', 'a\r\nb\u00a0c', 'aab1😀', '', 'ba/ab')
  .map((one) => JSON.stringify(one));
const replacement = fc
  .constantFrom('-', '$1', '<$0>', '$$', '$', '$2$a', '\\n', '${n}', '$12')
  .map((one) => JSON.stringify(one));

const number = fc.oneof(
  oneOf('0 0.5 1.005 2.675 0.125 -0.004 -1234.5 1234567.891 1e15 0.00001 99.995 id w ms'),
  fc.integer({ min: -2e6, max: 2e6 }).map((integer) => integer / 1000),
);
const numberPicture = template`"${fc.constantFrom('', '', '$', 'No ', "'#'")}${oneOf('0 # 00 #,##0 #,### ###0 #,##,##0 ##0 0# 9,999')}${fc.constantFrom('', '', '.0', '.00', '.##', '.0#', '.', '.#0')}${fc.constantFrom('', '', '', '%', ' EUR', 'e0', 'e00', '‰', ';(0)', ' €', ' net')}"`;
const time = fc.integer({ min: 0, max: 2e9 }).map((seconds) => seconds * 1000 + (seconds % 1000));
const marker =
  oneOf(`[Y] [Y0001] [Y01] [Y,2-2] [M] [M01] [MNn] [MN,3-3] [MNn,3] [D] [D01] [D1o] [Dwo] [DI] [d] [F] [FNn] [F1] [FNn,3-3]
  [W] [W01] [w] [X0001] [xNn] [H] [H01] [h] [h#1] [m] [s] [s01] [f] [f001] [f01] [P] [PN] [Z] [Z0101] [Z01] [Z0] [Z01:01t] [z] [Yw] [[ ]] - T`);
const digits = (...choices) => fc.constantFrom(...choices);
const date = template`${digits('2024', '1999')}-${digits('02', '06', '13')}-${digits('01', '29', '30', '31', '32')}`;
const clock = template`${digits('00', '12', '24')}:${digits('05', '60', '59')}`;
const zone = digits('', 'Z', '+02:00', '-03:30', '+0530', '+02', 'z');

export const GENERATORS = {
  expressions: value,
  'regular expressions': fc.oneof(
    template`$match(${text}, ${regex}${digits('', '', ', 1')})`,
    template`$split(${text}, ${regex})`,
    template`$replace(${text}, ${fc.oneof(regex, regex, oneOf('"a" "." "("'))}, ${replacement}${digits('', '', ', 2')})`,
    template`$replace(${text}, ${regex}, function($m) { $string($m.groups) })`,
  ),
  numbers: fc.oneof(
    template`$formatNumber(${number}, ${numberPicture})`,
    template`$formatNumber(${number}, "#.##0,00", {"decimal-separator": ",", "grouping-separator": "."})`,
    template`$round(${number}, ${oneOf('-1 0 1 2')})`,
    template`$string(${number} ${oneOf('* / + %')} ${number})`,
    template`$sum([${listOf(number, 5)}])`,
    template`$formatInteger(${number}, ${oneOf('"0" "000" "#,##0" "w" "Ww;o" "1;o" "#0"')})`,
    template`$parseInteger(${oneOf('"12" "1,234" "007" "x" "-5" "1.5" "12a"')}, ${oneOf('"0" "#,##0" "000"')})`,
  ),
  dates: fc.oneof(
    template`$fromMillis(${time}, "${listOf(marker, 3, ' ')}"${digits('', ', "+0530"', ', "-0330"', ', "-0500"', ', "UTC"')})`,
    template`$fromMillis(${time}${digits('', ', nope, "-0330"')})`,
    template`$toMillis("${date}${fc.oneof(digits(''), template`${digits('T', 'T', ' ')}${clock}${digits('', ':07', ':07.5', ':07.123456')}${zone}`)}")`,
    template`$toMillis("${date} ${clock}${digits('', '', ':07.123', ':07.5', ' pm', ' -03:30', ' +0530')}", "[Y0001]-[M01]-[D01] ${oneOf('[H01] [H] [h]')}:[m01]${digits('', '', ':[s].[f001]', ' [P]', ' [Z]', ' [Z0101]')}")`,
    template`$toMillis(${digits('"3 June 2024"', '"03 jun 2024"', '"31 Jun 2024"', '"3 Jun 24"', '"20240601"')}, ${digits('"[D] [MNn] [Y]"', '"[D01] [MNn,3-3] [Y0001]"', '"[Y0001][M01][D01]"')})`,
  ),
  sorting: template`$sort([${listOf(template`{"k": ${oneOf('1 2 3 4.5')}, "i": ${fc.nat(99)}}`, 40)}], function($a, $b) { $a.${oneOf('k>$b.k k<$b.k k>=$b.k i>$b.i')} }).i`,
};
