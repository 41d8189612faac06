/** The job that profiles captures. */
import type { Profile } from '../../payloads/profile/profile';
import type { Captures } from './captureFiles';
import type { ReadProgress } from './deliveries';
import { FileError } from '../files';
import { Aborted, type JobContext } from '../worker/job';

export interface ProfileRequest {
  readonly captures: Captures;
}

export type ProfileResult =
  | { readonly kind: 'profiled'; readonly profile: Profile }
  | { readonly kind: 'unreadable'; readonly path: string; readonly reason: string }
  | { readonly kind: 'abandoned' };

/** The time limit is for each megabyte. */
export async function profileJob(
  { captures }: ProfileRequest,
  context: JobContext<ReadProgress>,
): Promise<ProfileResult> {
  const { profileCaptures } = await import('./profiling');
  const onProgress = (progress: ReadProgress): void => {
    if (context.isAborted()) throw new Aborted();
    context.renew();
    context.progress(progress);
  };
  try {
    return { kind: 'profiled', profile: profileCaptures(captures, { onProgress }) };
  } catch (error) {
    if (context.isAborted()) return { kind: 'abandoned' };
    if (error instanceof FileError) return { kind: 'unreadable', path: error.path, reason: error.reason };
    throw error;
  }
}
