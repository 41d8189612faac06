/** What names and texts tell about whether data is somebody's own. In doubt, it is. */
import { isIdLike } from '../../shape/idLike';
import { anyWordOf, snakeCase } from '../profile/names';

/** Fields that say who or where somebody is, that let one in, or that are ids by another name. */
const PERSONAL = anyWordOf(`
  name firstname lastname fullname surname nickname nick username login handle alias initial slug first last middle given
  family email mail phone telephone tel mobile cell fax msisdn address addr street line house apartment suite building
  city town village district county province region zip zipcode postcode postal lat latitude lon lng longitude
  coordinate geo location place ip host hostname domain url uri website path agent fingerprint company organization
  organisation org employer school birth birthday birthdate dob age gender sex ethnicity race religion nationality
  diagnosis salary income ssn passport license_plate iban bic swift routing pan bin iin cvv cvc pin otp exp
  password passwd pwd passphrase secret token key signature credential cookie session auth authorization sku barcode gtin`);
/** Fields that people write freely, or that can hold anything. */
const FREE = anyWordOf(`
  note comment message msg text body content description descriptor title subject summary memo bio answer query
  value tag label code coupon voucher by from to cc bcc who`);

const PEOPLE = `
  customer user owner author sender recipient receiver buyer seller payer payee member employee patient student guest
  person people contact client assignee reviewer reporter committer pusher actor creator manager driver passenger
  holder cardholder shopper donor tenant visitor approver requester operator subscriber attendee participant player friend follower staff account profile`;
const PERSON = anyWordOf(PEOPLE);
const PLACE = anyWordOf('address addr billing shipping location geo coordinate destination origin');

/** Fields whose values the sender's code picks from a list. */
const CHOICE = anyWordOf(
  `status state type kind action event topic object mode method level tier plan channel category priority severity
   currency currency_code status_code error_code failure_code decline_code reason result outcome stage phase conclusion
   visibility role gateway provider brand network funding interval unit source source_name platform environment env
   locale language version format scope association behavior policy segment`,
  '$',
);

/** Objects whose keys are people, as in `votes_by_user` and `members`. */
const BY_PERSON = new RegExp(`(?:^|_)(?:by|per)_\\w+$|(?:^|_)(?:${PEOPLE.trim().split(/\s+/).join('|')})s$`);

/** Common ones that are not also words. */
const GIVEN_NAMES = new Set(
  `aaron adam ahmed aisha alan alex alexander ali alice amanda amy ana andrea andrew angela ann anna anne anthony
  barbara ben benjamin bob brian carlos carol charles charlie charlotte chen chloe chris christopher claire daniel dave
  david diego dmitri elena elizabeth emily emma eric erin eva eve fatima george giulia hannah hans harry helen henry
  hiroshi ian isabella ivan jacob james jane jason jean jennifer jessica jim joe john jon jorge jose joseph juan julia
  julie karen kate kevin kim laura leila lena linda lisa liam lucas lucy luis margaret maria marie mario martin mary
  matthew mei mia michael michelle mike mohammed muhammad nancy nina noah olga oliver olivia omar patricia paul pedro
  peter pierre priya rachel rahul raj richard robert ryan sam samuel sandra sara sarah sofia sophie stephen steve steven
  susan thomas tim tom victor wei william yuki zoe`.split(/\s+/),
);

/** Words that make `Order Total` the label of a form, and not somebody's name. */
const LABEL_WORD = anyWordOf(`
  id number no order total amount price cost count quantity qty date time created updated modified due start end item
  product payment invoice tax discount rate size color colour option detail info data field group team project task`);

const CONTACT = /.@.|:\/\/|(?:\d[ ().-]{0,2}){7}|^(?:[spr]k|whsec|gh[pousr]|xox[a-z]|tok)[_-]/;
const FULL_NAME = /^\p{Lu}[\p{Ll}'-]+,?(?: (?:\p{Lu}[\p{L}.'-]*|van|von|de|der|da|del|bin))+$/u;
const TOKEN = /^\d{0,2}\p{L}[\p{L}\d]*(?:[_.:/+ -][\p{L}\d]+)*$/u;
const VERSION = /^v?\d{1,3}(?:\.\d{1,3}){0,2}$/;
const MAX_TOKEN_LENGTH = 48;

/**
 * `choice`: by its name, an enum. `personal`: neither its values nor their sizes may be kept. `of-person`: it may tell
 * something about somebody, so its text is not kept.
 */
export type Nature = 'choice' | 'personal' | 'of-person' | 'other';

/** `keys` lead from the payload to the field. */
export function natureOf(keys: readonly string[]): Nature {
  const names = keys.map(snakeCase);
  const name = names.at(-1) ?? '';
  const isIn = (holder: RegExp): boolean => names.slice(0, -1).some((one) => holder.test(one));
  const isPlace = PLACE.test(names.at(-2) ?? '') || PLACE.test(name);
  if (/^country(?:_code)?$/.test(name)) return 'other';
  if (CHOICE.test(name)) return isPlace && /state$/.test(name) ? 'personal' : 'choice';
  // The last word says what it is: `line_total` is a total.
  const word = name.replace(/_?\d+$/, '').replace(/^.*_(?!plate$)/, '');
  if (PERSONAL.test(word) || PERSON.test(word) || /(?:^|_)(?:address|birth|exp|card|ssn)(?:_|\d|$)/.test(name))
    return 'personal';
  if (PLACE.test(word) || (isPlace && /address|geo|location|coordinate/.test(names.at(-2) ?? ''))) return 'personal';
  return isIn(PERSON) || isIn(PLACE) || PERSON.test(name) || PERSONAL.test(name) || FREE.test(name)
    ? 'of-person'
    : 'other';
}

export function wordsOf(text: string): string[] {
  return snakeCase(text.normalize('NFD').replace(/\p{M}/gu, ''))
    .split(/[_\d]+/)
    .filter((word) => word !== '');
}

function hasGivenName(text: string): boolean {
  return wordsOf(text).some((word) => GIVEN_NAMES.has(word));
}

/** Whether a text could be a value of an enum, such as `partially_paid`, `EUR`, `In Progress` or `1.0`. */
export function isToken(text: string): boolean {
  if (text === '' || VERSION.test(text)) return true;
  return (
    text.length <= MAX_TOKEN_LENGTH &&
    TOKEN.test(text) &&
    text.split(' ').length <= 3 &&
    !/\d{4}|\d[a-z]+\d/i.test(text) &&
    !CONTACT.test(text) &&
    !isIdLike(text) &&
    !hasGivenName(text)
  );
}

/** Whether a field's values are such as `In Progress`. Under another name, words with spaces are somebody's writing. */
export function takesPhrases(key: string): boolean {
  return PHRASED.test(snakeCase(key));
}
const PHRASED = anyWordOf('status state stage phase priority severity type kind method category brand gateway', '$');

/** Whether an object with these keys is an address, whatever it is called. */
export function isAddress(keys: readonly string[]): boolean {
  return keys.some((key) => ADDRESS_PART.test(snakeCase(key)));
}
const ADDRESS_PART = anyWordOf('city street zip zipcode postcode postal');

export function holdsPeople(key: string): boolean {
  return BY_PERSON.test(snakeCase(key));
}

/** Whether programs use such a word as the name of a field. */
export function isFieldName(key: string): boolean {
  const name = snakeCase(key);
  return [LABEL_WORD, PERSONAL, FREE, PERSON, PLACE, CHOICE].some((words) => words.test(name));
}

/** Whether a key is data by its look alone. */
export function isPersonalKey(key: string): boolean {
  if (isIdLike(key) || CONTACT.test(key) || key.split(' ').length > 5 || hasGivenName(key)) return true;
  return /^\d+ \p{L}/u.test(key) || (FULL_NAME.test(key) && !isFieldName(key));
}

/** An e-mail address or a phone number. */
export function isContact(text: string): boolean {
  return /^[^\s@]+@[^\s@]+\.[a-z]{2,}$|^\+\d[\d ()-]{6,}$/i.test(text);
}
