/** Random values, in Kestra's forms. They come from the environment's clock and generator, so a run can be repeated. */
import { PebbleError } from '../errors';
import type { Builtins, Call, Environment } from './builtin';

const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const KSUID_EPOCH = 1_400_000_000;
const MAX_NANO_ID = 1000;
/** The ports that Linux hands out. */
const FREE_PORTS = [32_768, 61_000] as const;

export const RANDOM_FUNCTIONS: Builtins = {
  uuid: { apply: (_, { environment }) => timedUuid(environment) },
  id: { apply: (_, { environment }) => base62(asUuid(randomBits(128, environment), 4n)) },
  ksuid: { apply: (_, { environment }) => ksuid(environment) },
  nanoId: { parameters: ['length', 'alphabet'], apply: (_, call) => nanoId(call) },
  randomInt: { parameters: ['lower', 'upper'], required: 2, apply: (_, call) => randomInt(call) },
  randomPort: { apply: (_, { environment }) => between(...FREE_PORTS, environment) },
};

export function randomBytes(length: number, environment: Environment): Buffer {
  return Buffer.from(Array.from({ length }, () => between(0, 256, environment)));
}

function between(lower: number, upper: number, environment: Environment): number {
  return lower + Math.floor(environment.random() * (upper - lower));
}

function randomBits(count: number, environment: Environment): bigint {
  return BigInt(`0x${randomBytes(count / 8, environment).toString('hex')}`);
}

/** Sets the bits of the version and the variant. */
function asUuid(bits: bigint, version: bigint): bigint {
  return (bits & ~(0xfn << 76n) & ~(0x3n << 62n)) | (version << 76n) | (0x2n << 62n);
}

function timedUuid(environment: Environment): string {
  const time = BigInt.asUintN(48, BigInt(environment.now.getTime()));
  const hex = asUuid((time << 80n) | randomBits(80, environment), 7n).toString(16);
  return hex.padStart(32, '0').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function ksuid(environment: Environment): string {
  const time = BigInt.asUintN(32, BigInt(Math.floor(environment.now.getTime() / 1000) - KSUID_EPOCH));
  return base62((time << 128n) | randomBits(128, environment)).padStart(27, '0');
}

function base62(number: bigint): string {
  return number === 0n ? '' : base62(number / 62n) + BASE_62.charAt(Number(number % 62n));
}

function nanoId(call: Call): string {
  const { environment } = call;
  const isOld = environment.version === '1.3';
  // Kestra passes over an argument of another type, such as a length from JSON.
  const length = typeof call.value('length') === 'bigint' ? call.long('length') : 21;
  const alphabet = typeof call.value('alphabet') === 'string' ? call.text('alphabet') : `${BASE_62}-_`;
  if (length < (isOld ? 0 : 1) || length > MAX_NANO_ID)
    throw new PebbleError(`\`nanoId\` needs a length from 1 to ${MAX_NANO_ID}`);
  if (alphabet === '' || (alphabet.length > 256 && !isOld))
    throw new PebbleError('`nanoId` needs an alphabet of 1 to 256 characters');
  // Kestra 1.3 masks a byte, and so leaves letters out unless their number is a power of two.
  const index = (): number =>
    isOld ? between(0, 256, environment) & (alphabet.length - 1) : between(0, alphabet.length, environment);
  return Array.from({ length }, () => alphabet.charAt(index())).join('');
}

function randomInt(call: Call): number {
  const [lower, upper] = [call.long('lower'), call.long('upper')];
  if (upper < lower) throw new PebbleError('In `randomInt`, upper is less than lower');
  return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, between(lower, upper, call.environment)));
}
