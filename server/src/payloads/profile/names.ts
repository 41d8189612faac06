/** What the name of a field says about its values. */

/** `billingAddress` and `billing-address` are both `billing_address`. */
export function snakeCase(key: string): string {
  return key
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, '_')
    .replace(/[^\p{L}\d]+/gu, '_')
    .toLowerCase();
}

/** Tests whether a name in snake case has one of some words, or its plural. */
export function anyWordOf(words: string, end = '(?:_|\\d|$)'): RegExp {
  return new RegExp(`(?:^|_)(?:${words.trim().split(/\s+/).join('|')})(?:e?s)?${end}`);
}

export const ID_NAME = anyWordOf(
  'id uuid guid gid uid sid pk sha hash token number no nr num ref reference sequence seq cursor etag nonce',
  '$',
);
export const TIME_NAME = anyWordOf(
  'at on time timestamp ts date created updated modified expires expiry start end since until anchor epoch',
  '(?:_(?:ms|utc|gmt))?$',
);
