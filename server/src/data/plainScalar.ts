import { Double, readNumber, type Value } from './value';

const TRUE = /^(?:true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(?:false|False|FALSE|no|No|NO|off|Off|OFF)$/;

/** The value of a YAML scalar without quotes, as Kestra reads it. */
export function plainScalar(plain: string): Value {
  if (plain.length > 40) return plain;
  if (/^(?:~|null|Null|NULL)$/.test(plain)) return null;
  if (TRUE.test(plain) || FALSE.test(plain)) return TRUE.test(plain);
  if (/^[-+]?(?:0|[1-9]\d*)$/.test(plain)) return readNumber(plain);
  return /^[-+]?(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?$/.test(plain) ? new Double(Number(plain)) : plain;
}
