/** What TransformItems wrote. */
export interface RecordsReport {
  readonly count: number;
}
