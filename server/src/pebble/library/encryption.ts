/** AES-GCM with a key in Base64. The text is the nonce, the cipher text and the tag, in Base64 too. */
import { createCipheriv, createDecipheriv, type CipherGCMTypes } from 'node:crypto';
import { PebbleError } from '../errors';
import type { Builtin, Builtins, Call } from './builtin';
import { randomBytes } from './random';
import { placeholdersIn, requireKnown } from '../placeholders';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

type Cipher = (text: string, algorithm: CipherGCMTypes, key: Buffer, call: Call) => string;

export const ENCRYPTION_FUNCTIONS: Builtins = {
  encrypt: withKey('plaintext', encrypt),
  decrypt: withKey('encrypted', decrypt),
};

function withKey(parameter: string, apply: Cipher): Builtin {
  return {
    parameters: ['key', parameter],
    required: 2,
    apply: (_, call) => {
      const text = call.value(parameter);
      if (text === null || text === '') return text;
      requireKnown(placeholdersIn(call.text('key') + call.text(parameter)));
      const key = Buffer.from(call.text('key'), 'base64');
      const algorithm = (['aes-128-gcm', 'aes-192-gcm', 'aes-256-gcm'] as const)[key.length / 8 - 2];
      if (!algorithm) throw new PebbleError(`\`${call.name}\` needs a key of 16, 24 or 32 bytes, in Base64`);
      return apply(call.text(parameter), algorithm, key, call);
    },
  };
}

function encrypt(text: string, algorithm: CipherGCMTypes, key: Buffer, { environment }: Call): string {
  const nonce = randomBytes(NONCE_BYTES, environment);
  const cipher = createCipheriv(algorithm, key, nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

function decrypt(text: string, algorithm: CipherGCMTypes, key: Buffer): string {
  const bytes = Buffer.from(text, 'base64');
  try {
    const cipher = createDecipheriv(algorithm, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]).toString();
  } catch (cause) {
    throw new PebbleError('`decrypt` got text that was not encrypted with this key', { cause });
  }
}
