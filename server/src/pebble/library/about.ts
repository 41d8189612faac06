/** What each of Pebble's filters, functions and tests does, in one line. */
import type { Builtin } from './builtin';
import { LIBRARY, type Invoking } from './index';

const FILTERS = `
jq — Runs a jq program. The result is always a list of what it gave, so \`| first\` usually follows.
toJson — The value as JSON text. Null members of maps are left out.
json — The former name of toJson.
default — The fallback if the value is missing, null or empty.
first — The first item of a list, or the first character of a string, which equals no string.
last — The last item of a list, or the last character of a string, which equals no string.
length — How many items, keys or characters there are.
join — The items as one string, with the separator between them.
slice — Part of a list or a string. The end is not included.
keys — The keys of a map, as a set that \`sort\`, \`slice\` and \`[0]\` fail on. Of a list, its positions.
values — The values of a map, as a collection that \`sort\`, \`slice\` and \`[0]\` fail on.
flatten — Takes the lists in a list apart, one level deep.
reverse — The items in the opposite order.
sort — The items in ascending order.
rsort — The items in descending order.
distinct — The list without repeats.
chunk — Cuts a list into lists of a size.
merge — Joins two lists, or two maps.
abs — The number without its sign.
className — The name of the value's Java class.
toIon — The value as Ion text.
yaml — The value as YAML text.
string — The value as text, in Java's form. For JSON, use toJson.
upper — The text in upper case.
lower — The text in lower case.
trim — Drops white space at both ends.
capitalize — Makes the first letter a capital.
title — Makes the first letter of each word a capital.
abbreviate — Cuts the text to a length, the closing dots included.
slugify — The text in lower case with hyphens, fit for a URL.
split — The pieces between matches of a regular expression, as an array that \`isIn\` finds nothing in.
replace — Replaces each key of a map by its value.
escapeChar — Escapes quotes for a \`single\`, \`double\` or \`shell\` string.
number — Reads a number from text. A short decimal becomes a 32-bit float, unless the type is \`DOUBLE\`. It fails on a value that is a number already.
startsWith — Whether the text starts with a piece of text.
endsWith — Whether the text ends with a piece of text.
substringBefore — The text up to the first separator.
substringBeforeLast — The text up to the last separator.
substringAfter — The text after the first separator.
substringAfterLast — The text after the last separator.
base64encode — The text in Base64.
base64decode — The text that Base64 stands for.
urlencode — Escapes the text for use in a query string.
urldecode — Undoes urlencode.
md5 — The MD5 digest, in hexadecimal.
sha1 — The SHA-1 digest, in hexadecimal.
sha256 — The SHA-256 digest, in hexadecimal.
sha512 — The SHA-512 digest, in hexadecimal.
regexMatch — Whether a regular expression is found in the text.
regexReplace — Replaces each match of a regular expression.
regexExtract — The first match of a regular expression, or a group of it.
indent — Indents each line but the first.
nindent — Starts a new line, and indents each line.
format — Fills in a Java format string.
nl2br — Marks line breaks with an HTML tag.
numberFormat — The number as text, by a Java decimal pattern.
date — A point in time as text, by a pattern.
dateAdd — Moves a point in time by an amount of a unit, such as \`DAYS\`.
timestamp — A point in time as seconds since 1970.
timestampMilli — A point in time as milliseconds since 1970.
timestampMicro — A point in time as microseconds since 1970, in a string.
timestampNano — A point in time as nanoseconds since 1970, in a string.`;

const FUNCTIONS = `
secret — The value of a secret.
credential — The access token of a managed credential, in the Enterprise Edition.
appLink — The address of an app, in the Enterprise Edition.
kv — A value from the key-value store.
env — An environment variable that the server exposes.
fromJson — Parses JSON text. It fails on a value that is a map or a list already.
json — The former name of fromJson.
render — Renders the templates in a value, and those that they give.
renderOnce — Renders the templates in a value, once.
errorLogs — The error logs of this execution, each with \`taskId\` and \`message\`.
range — The numbers from the start to the end, both included.
max — The largest argument.
min — The smallest argument.
uuid — A new UUID.
id — A new short id.
ksuid — A new id that sorts by time.
nanoId — A new random id, of a length and from an alphabet.
randomInt — A random whole number from the lower bound up to, but not including, the upper one.
randomPort — A port that is free on the worker.
read — The content of a file in internal storage or in the namespace.
fileURI — The internal URI of a file of the namespace.
fileSize — The size of a file, in bytes.
fileExists — Whether a file exists.
isFileEmpty — Whether a file has no content.
fromIon — Parses Ion text: its first row, or all rows.
yaml — Parses YAML text.
encrypt — Encrypts text with a key.
decrypt — Undoes encrypt.
tasksWithState — The task runs of this execution that are in a state.
http — Sends an HTTP request while the template is rendered.
subflow — Runs another flow and waits for it. It works only in inputs.
fetchContext — All variables, as a map.
printContext — All variables, as a map.
block — The content of a named block of the template.
parent — The content that a block has in the parent template.
currentEachOutput — A task's outputs for the current round of a loop.
loopOutputs — One output of each round of a loop.
isPublicHoliday — Whether a date is a public holiday in a country.
isDayWeekInMonth — Whether a date is, say, the first Monday of its month.
isLastWorkingDay — Whether a date is the last working day of its month.
isWeekend — Whether a date is a Saturday or a Sunday.
dayOfWeek — The name of a date's weekday.
dayOfMonth — The day of a date's month.
hourOfDay — The hour of a point in time.
monthOfYear — The number of a date's month.
now — The current time, as text.`;

const TESTS = `
defined — Whether the value is there, and not null.
null — Whether the value is null.
empty — Whether the value is null, blank text, or a list or map with nothing in it.
iterable — Whether the value is a list.
map — Whether the value is a map.
even — Whether the number is even.
odd — Whether the number is odd.
json — Whether the text is valid JSON.`;

const linesOf = (table: string): ReadonlyMap<string, string> =>
  new Map([...table.matchAll(/^(\w+) — (.*)$/gm)].map(([, name = '', about = '']) => [name, about]));

const ABOUT = { filter: linesOf(FILTERS), call: linesOf(FUNCTIONS), test: linesOf(TESTS) };

export interface Description {
  readonly parameters: readonly string[];
  /** Such as `join(separator?)`. */
  readonly usage: string;
  readonly about: string;
}

export function describeBuiltin(kind: Invoking['kind'], name: string): Description | undefined {
  const builtin: Builtin | undefined = LIBRARY[kind].get(name);
  if (!builtin) return undefined;
  const { parameters: names = [], required = 0 } = builtin;
  const parameters = names.map((parameter, index) => (index < required ? parameter : `${parameter}?`));
  const usage = kind === 'call' || parameters.length > 0 ? `${name}(${parameters.join(', ')})` : name;
  return { parameters, usage, about: ABOUT[kind].get(name) ?? '' };
}
