/** A row of the scoreboard. */
export interface Standing {
  readonly name: string;
  readonly color: string;
  readonly score: number;
}
