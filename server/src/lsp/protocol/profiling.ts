import type { Range } from '.';

/** Takes `ProfileParams`. Gives a `ProfileView`, or null if it is cancelled. */
export const PROFILE = 'jsonataFlows/profile';
/** Takes `ProfileParams`. Gives a `ReplayView`, or null if it is cancelled. */
export const REPLAY = 'jsonataFlows/replay';
/** Takes `SaveParams`, and gives a `SaveResult`, or null if it is cancelled. */
export const SAVE_PROFILE = 'jsonataFlows/saveProfile';
/** Takes `LocateParams`, and gives the `Range` of the field in that file. */
export const LOCATE_FIELD = 'jsonataFlows/locateField';
/** Server to client, with `ProgressParams`. */
export const PROFILE_PROGRESS = 'jsonataFlows/profileProgress';
/** Server to client, with `ViewParams`: the flow or the payloads have changed since the view was asked for. */
export const PROFILE_OUTDATED = 'jsonataFlows/profileOutdated';
/** Client to server, with `ViewParams`. */
export const CLOSE_PROFILE = 'jsonataFlows/closeProfile';

/** A flow stands for its fixtures, or else its stored profile. With captures, those are read in their place. */
export interface ProfileSubject {
  /** `index` says which of the file's flows, or else `line` does. */
  readonly flow?: { readonly uri: string; readonly index?: number; readonly line?: number };
  /** The URIs of files and folders, or of one stored profile. */
  readonly captures?: readonly string[];
}

export interface ViewParams {
  /** The client's name for the view. */
  readonly view: string;
}

export interface ProfileParams extends ViewParams {
  readonly subject: ProfileSubject;
  /** Reads the payloads again, although no change is known. */
  readonly isAfresh?: boolean;
}

export interface ProgressParams extends ViewParams {
  readonly text: string;
  /** From 0 to 1. */
  readonly share: number;
}

export interface SaveParams {
  readonly subject: ProfileSubject;
  /** The file's URI. Without it, that is `_profile.json` among the flow's fixtures. */
  readonly destination?: string;
  readonly isConfirmed?: boolean;
}

/** With `question`, nothing was saved, because the user has to agree first. */
export type SaveResult = { readonly uri: string; readonly message: string } | { readonly question: string };

/** A line of a file. */
export interface Place {
  /** An index into the `files` of its view. */
  readonly file: number;
  /** From 0. */
  readonly line: number;
}

export interface NamedFile {
  readonly uri: string;
  readonly name: string;
}

export interface LocateParams {
  readonly uri: string;
  readonly line: number;
  /** A field's `name`, and the `kind` of one of its examples. */
  readonly field: string;
  readonly kind: string;
}

/** A part of a whole, with its label and its figures in words. */
export interface Part {
  readonly label: string;
  /** From 0 to 1. */
  readonly share: number;
  readonly count: string;
  readonly percent: string;
}

export interface FieldView {
  /** Such as `line_items[].sku`. */
  readonly name: string;
  /** What it adds to the name of its parent, which is the last field before it that is less deep. */
  readonly label: string;
  readonly depth: number;
  /** Among the objects that could hold it. Items and entries have none. */
  readonly presence?: Part;
  /** The share of those objects in which it is null. */
  readonly nulls: number;
  /** Inside a list, the payloads that have it in any item. */
  readonly payloads?: Part;
  readonly verdict?: 'required' | 'unproven' | 'optional';
  readonly bound?: string;
  readonly types: readonly Part[];
  /** Of an enum, or the bins of a histogram. */
  readonly chart?: { readonly title: string; readonly isOrdered: boolean; readonly parts: readonly Part[] };
  readonly details: string;
  /** An index into the `mixed` of its view, if it would look optional with event types pooled. */
  readonly mixed?: number;
  /** `kind` is a type, or `absent`. */
  readonly examples: readonly (Place & { readonly kind: string })[];
  /** Indexes into the `reads` of its view. */
  readonly reads: readonly number[];
}

export interface EventView {
  readonly name: string;
  readonly count: string;
  readonly summary: string;
  readonly fields: readonly FieldView[];
}

/** In its texts, backticks enclose code. */
export interface Finding {
  readonly text: string;
  readonly tone: 'good' | 'bad' | 'plain';
  readonly examples: readonly (Place & { readonly text?: string; readonly after?: Place })[];
}

export interface ProfileView {
  /** With the flow's `index`. */
  readonly subject: ProfileSubject;
  readonly title: string;
  readonly summary: string;
  readonly isStored: boolean;
  /** Whether the replay is quick enough to start unasked. Without a flow or without payloads there is none. */
  readonly replays?: 'unasked' | 'asked';
  readonly used: readonly { readonly label: string; readonly text: string }[];
  readonly faults: readonly Finding[];
  readonly notes: readonly string[];
  /** `event` always has the `fields`. */
  readonly mixed: readonly { readonly text: string; readonly event: string; readonly fields: readonly string[] }[];
  readonly legend: string;
  readonly events: readonly EventView[];
  readonly files: readonly NamedFile[];
  /** The places at which the flow reads fields, each with the text of its line. */
  readonly reads: readonly { readonly range: Range; readonly text: string }[];
}

export interface ReplayView {
  readonly summary: string;
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  readonly files: readonly NamedFile[];
}
