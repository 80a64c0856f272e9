/** A JavaScript engine that can run a script to its result. */
export interface Engine {
  readonly name: string;
  /** The environment variable that names its program, for when that is not on the PATH. */
  readonly setting: string;
  /** Its program's usual names and places. */
  readonly programs: readonly string[];
  /** Runs a script that ends by calling `report(text)` once, and gives that text. */
  run(program: string, script: string, workDir: string): Promise<string>;
}

/** Long enough for hours of play on a slow machine. */
export const TIME_LIMIT_MS = 600_000;
