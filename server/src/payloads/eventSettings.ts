/** How a user says where the event type, delivery id, time and entity id are. */
import { code } from '../text/words';
import { parsePath } from './profile/paths';

export const [HEADER, FOLDER, NONE] = ['header:', '@folder', '@none'];

/** Why a text names no place, if it does not. */
export function faultOfPlace(place: string): string | undefined {
  const isPath = /^[^@]/.test(place) && parsePath(place)?.every((step) => typeof step === 'string');
  if (place.startsWith(HEADER) ? /^header: ?[^\s:]+$/.test(place) : isPath || place === FOLDER || place === NONE)
    return undefined;
  return `${code(place)} is no place; write a field that is in no list, such as \`data.id\`, or \`header:<name>\`, \`${FOLDER}\` or \`${NONE}\``;
}
