/**
 * JSONata's built-in functions, one a line: the call, what it gives, and what it does.
 *
 * `~` marks a parameter that the context can stand in for, `?` an optional one and `…` any number more.
 */
export const BUILTIN_TABLE = `
sum(numbers: number[]): number — The total of the numbers. An empty list gives 0, but no list gives nothing.
count(array: list): number — How many items there are. A bare value counts as 1, and nothing as 0.
max(numbers: number[]): number — The largest number, or nothing for an empty list.
min(numbers: number[]): number — The smallest number, or nothing for an empty list.
average(numbers: number[]): number — The mean, or nothing for an empty list.
string(~value: any, pretty?: boolean): string — The value as text. Lists and objects become JSON, indented if asked.
length(~text: string): number — How many characters the text has. For a list, use $count.
substring(~text: string, start: number, length?: number): string — Part of the text. Positions count from 0; negative ones from the end.
substringBefore(~text: string, separator: string): string — The text up to the first separator, or all of it if there is none.
substringAfter(~text: string, separator: string): string — The text after the first separator, or all of it if there is none.
lowercase(~text: string): string — The text in lower case.
uppercase(~text: string): string — The text in upper case.
trim(~text: string): string — Drops white space at both ends, and makes one space of each run of it inside.
pad(~text: string, width: number, character?: string): string — Fills the text up to a width: on the right, or on the left if the width is negative.
contains(~text: string, pattern: string|function): boolean — Whether the text holds a piece of text or matches a pattern. For a list, use the in operator.
split(~text: string, separator: string|function, limit?: number): string[] — The pieces between the separators.
join(strings: string[], separator?: string): string — The strings as one, with the separator between them.
match(~text: string, regex: function, limit?: number): object[] — Each match, with its text, index and groups. One match is a bare object.
replace(~text: string, pattern: string|function, replacement: string|function, limit?: number): string — Replaces every occurrence. With a pattern, $1 in the replacement is its first group.
eval(expression: string, context?: any): any — Evaluates text as JSONata, which also reads JSON.
base64encode(~text: string): string — The text in Base64.
base64decode(~text: string): string — The text that Base64 stands for.
encodeUrl(~text: string): string — Escapes what a whole URL may not hold.
decodeUrl(~text: string): string — Undoes $encodeUrl.
encodeUrlComponent(~text: string): string — Escapes text for use as one part of a URL.
decodeUrlComponent(~text: string): string — Undoes $encodeUrlComponent.
number(~value: number|string|boolean): number — The number that a string spells. It fails on any other string, the empty one too.
abs(~number: number): number — The number without its sign.
floor(~number: number): number — Rounds down to a whole number.
ceil(~number: number): number — Rounds up to a whole number.
round(~number: number, precision?: number): number — Rounds to some decimal places. A half goes to the even neighbour, so 0.125 becomes 0.12.
power(~base: number, exponent: number): number — The base raised to the exponent.
sqrt(~number: number): number — The square root. It fails on a negative number.
random(): number — A random number from 0 up to 1.
formatNumber(~number: number, picture: string, options?: object): string — The number as text, after a picture such as "#,##0.00".
formatBase(~number: number, radix?: number): string — The whole number in a base from 2 to 36.
formatInteger(~number: number, picture: string): string — The whole number in digits, words or Roman numerals.
parseInteger(~text: string, picture: string): number — Undoes $formatInteger.
boolean(~value: any): boolean — False for null, 0, empty text, an empty object, and a list of such values only. Nothing gives nothing, not false.
not(~value: any): boolean — The opposite of $boolean. Nothing gives nothing, not true.
exists(value: any): boolean — Whether there is a value. Null is one.
type(value: any): string — One of "null", "number", "string", "boolean", "array", "object" and "function".
error(message?: string): never — Fails the task with a message.
assert(condition: boolean, message?: string): nothing — Fails the task with a message unless the condition is true.
append(array: any, other: any): list — The items of both, in one list. If either is nothing, the other as it is.
sort(array: list, comparator?: function): list — Sorts strings or numbers. A comparator says whether its first argument goes after its second.
reverse(array: list): list — The items in the opposite order.
shuffle(array: list): list — The items in random order.
distinct(array: any): list — The items without repeats.
zip(array…: list): list — Lists of the first items, the second items and so on, as many as the shortest has.
keys(~object: any): string[] — The keys of an object, or of all objects in a list. One key is a bare string.
lookup(~object: any, key: string): any — The value of a key that is computed.
spread(~object: any): object[] — One object for each key.
merge(objects: object[]): object — One object with the keys of all. Later ones win.
clone(~value: object|list): any — A deep copy.
map(array: list, function: function): list — What the function gives for each item, its position and the list. One result is a bare value, and none is nothing.
filter(array: list, function: function): list — The items for which the function is true. One is a bare value, and none is nothing.
single(array: list, function?: function): any — The one item for which the function is true. It fails if there are more, or none.
reduce(array: list, function: function, initial?: any): any — Folds the list: the function gets the result so far and the next item.
each(~object: object, function: function): list — What the function gives for each value and its key.
sift(~object: object, function: function): object — The members for whose value and key the function is true.
now(picture?: string, timezone?: string): string — The time at which the evaluation began, in ISO 8601 or after a picture.
millis(): number — The time at which the evaluation began, in milliseconds since 1970.
toMillis(~timestamp: string, picture?: string): number — A time as milliseconds since 1970. One without a zone is read in the zone of Kestra's worker.
fromMillis(~number: number, picture?: string, timezone?: string): string — Milliseconds since 1970 as a time, in ISO 8601 or after a picture.
`;
