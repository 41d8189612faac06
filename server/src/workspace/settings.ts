import type { Grades } from '../features/diagnostics';
import type { VersionSetting } from '../flow/flow';

export const GRADES = ['off', 'hint', 'info', 'warning', 'error'] as const;

export interface Settings {
  readonly kestraVersion: VersionSetting;
  /** In seconds, for one run. A batch starts it afresh as it moves on. */
  readonly timeLimit: number;
  readonly rules: Grades;
}

export const DEFAULT_SETTINGS: Settings = { kestraVersion: 'auto', timeLimit: 10, rules: {} };
