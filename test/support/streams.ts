import { compare } from '../../server/src/payloads/drift/compare';
import { printPath } from '../../server/src/payloads/profile/paths';
import { readStoredProfile } from '../../server/src/payloads/stored/read';
import { printStoredProfile } from '../../server/src/payloads/stored/write';
import { profileCaptures } from '../../server/src/workspace/captures/profiling';
import { jsonLines } from './shop.mjs';

export function profileOfPayloads(payloads) {
  const path = 'stream.jsonl';
  return profileCaptures({
    files: [{ path, roots: [] }],
    settings: {},
    unsaved: new Map([[path, jsonLines(payloads)]]),
  });
}

export const storedText = (payloads, choices) => printStoredProfile(profileOfPayloads(payloads), choices);

/** From payloads to payloads, by way of the stored text. */
export function driftOf(before, after) {
  return compare(readStoredProfile('p.json', storedText(before)), profileOfPayloads(after)).drifts.map((drift) => ({
    ...drift,
    label: `${drift.kind} ${printPath(drift.path)}`,
  }));
}
