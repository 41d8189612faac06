import { FORMAT_NAME } from '../../payloads/stored/format';
import { contentOnDisk, isFile } from '../files';

/** By its start, so that a large capture is not read twice. */
export function isStoredProfile(path: string): boolean {
  if (!/\.json$/i.test(path) || !isFile(path)) return false;
  const [start = ''] = contentOnDisk(path).chunks();
  return start.includes(`"${FORMAT_NAME}"`);
}
