import { boundText } from '../../../data/size';
import { formEncode } from '../../../pebble/java';
import type { Num } from '../engineValues';
import { EngineError, given } from './failure';
import { caveat, type Builtin, type Builtins } from './native';
import { stringify } from './stringify';

const decodeUrl = ofText((text) => {
  if (/%(?![\da-fA-F]{2})/.test(text)) throw new EngineError('The URL has a `%` that starts no escape', { index: 1 });
  return new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('');
});

export const TEXT_FUNCTIONS: Builtins = {
  string: { signature: '<x-b?:s>', apply: stringify },
  length: ofText((text) => lengthOf(text)),
  lowercase: ofText((text) => text.toLowerCase()),
  uppercase: ofText((text) => text.toUpperCase()),
  trim: ofText((text) => text.replace(/[ \t\n\r]+/g, ' ').replace(/^ | $/g, '')),
  substring: {
    signature: '<s-nn?:s>',
    apply: (text: string, start?: Num, length: Num = text.length) =>
      substring(text, Math.trunc(Number(given(start, 2))), Math.trunc(Number(length))),
  },
  substringBefore: {
    signature: '<s-s:s>',
    apply: (text: string, separator?: string) =>
      separator !== undefined && text.includes(separator) ? text.slice(0, text.indexOf(separator)) : text,
  },
  substringAfter: {
    signature: '<s-s:s>',
    apply(text: string, separator?: string) {
      const cut = given(separator, 2);
      return text.includes(cut) ? text.slice(text.indexOf(cut) + cut.length) : text;
    },
  },
  pad: {
    signature: '<s-ns?:s>',
    apply(text: string, width?: Num, filler?: string) {
      const missing = Math.trunc(Math.abs(Number(given(width, 2)))) - lengthOf(text);
      boundText(missing);
      const unit = filler || ' ';
      const padding = missing > 0 ? substring(unit.repeat(Math.ceil(missing / lengthOf(unit))), 0, missing) : '';
      return Number(width) < 0 ? padding + text : text + padding;
    },
  },
  join: { signature: '<a<s>s?:s>', apply: (parts: string[], separator = '') => parts.join(separator) },
  base64encode: ofText((text) => Buffer.from(text).toString('base64')),
  base64decode: ofText((text) => {
    if (!/^[A-Za-z\d+/]*={0,2}$/.test(text) || (text.endsWith('=') ? text.length % 4 !== 0 : text.length % 4 === 1))
      throw new EngineError('The text is not plain Base64: Kestra takes no `-`, `_` or line break', { index: 1 });
    return Buffer.from(text, 'base64').toString();
  }),
  encodeUrlComponent: ofText((text) => encodeURIComponent(wellFormed(text))),
  encodeUrl: {
    signature: '<s-:s>',
    apply(text: string) {
      // Only the query of a whole URL is encoded. Anything else is encoded whole, slashes included.
      const [, start, query] = /^(\s*(?:https?|ftp|file|mailto):[^?#]*\?)([^#]*)/i.exec(wellFormed(text)) ?? [];
      if (query === undefined) return formEncode(text);
      if (!/^https?:\/\/[\w.-]+(?::\d+)?[/?]/.test(start ?? ''))
        caveat(this, 'Kestra may not take this text for a URL.');
      const kept = text.includes('#') ? query : query.trimEnd();
      return text.slice(0, text.indexOf(kept)) + encodeURI(kept).replaceAll('%20', ' ');
    },
  },
  decodeUrl,
  decodeUrlComponent: decodeUrl,
};

function ofText(apply: (text: string) => unknown): Builtin {
  return { signature: '<s-:s>', apply };
}

function lengthOf(text: string): number {
  return /[\ud800-\udfff]/.test(text) ? [...text].length : text.length;
}

/** Java measures the length from the start of the whole text, in which an emoji counts twice, and so can overrun it. */
function substring(text: string, start: number, length: number): string {
  const count = lengthOf(text);
  if (length <= 0 || start >= count) return '';
  const unitsOf = (points: number): number =>
    count === text.length ? points : [...text].slice(0, points).join('').length;
  const taken = Math.min(length, text.length);
  if (taken > count)
    throw new EngineError("Kestra's `$substring` fails at the end of text with an emoji", { index: 1 });
  const from = unitsOf(start >= 0 ? start : Math.max(0, count + start));
  return text.slice(from, from + unitsOf(taken));
}

function wellFormed(text: string): string {
  if (!text.isWellFormed()) throw new EngineError('The text has half of a character', { index: 1 });
  return text;
}
