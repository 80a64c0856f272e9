/** What a file in bench/suites/ exports as its default. It should load no engine: only its sides do. */
export interface Suite {
  description: string;
  rows: readonly Row[];
  /** How many fresh processes measure each side. 5 by default. */
  rounds?: number;
  /** Builds or installs what the sides need, once. */
  prepare?(): void | Promise<void>;
}

/** One ratio: the median of `ours` over the median of `against`. */
export interface Row {
  name: string;
  ours: Side;
  /** Of several, the best counts. */
  against: Side | readonly Side[];
  /** The bound that the ratio should meet: an upper one, or a lower one if `higherIsBetter`. */
  target?: number;
  higherIsBetter?: boolean;
  /** Of both sides' values. Microseconds by default. */
  unit?: string;
}

export type Side = ModuleSide | ProgramSide;

export interface ModuleSide {
  kind: 'timed' | 'measured';
  label: string;
  moduleUrl: string;
  exportName: string;
  /** JSON, passed to the exported function. */
  parameters: unknown;
}

export interface ProgramSide {
  kind: 'program';
  label: string;
  command: readonly string[];
}

export interface Workload {
  /** The work to time. The harness calls it many times. */
  run(): void;
  /** Throws unless the state is what `runs` calls should leave. What it returns must agree across a row. */
  check(runs: number): string | number | void;
  /** How many operations one `run` does, if the time should be per operation. */
  operations?: number;
}

/** One run of the whole is one of each. */
export function inTurns(workloads: readonly Workload[]): Workload {
  if (workloads.length === 1) return workloads[0];
  return {
    run: () => workloads.forEach((workload) => workload.run()),
    check: (runs) => workloads.forEach((workload) => workload.check(runs)),
  };
}

export interface Measurement {
  value: number;
  /** A digest of the work's outcome, which must agree across the sides of a row that give one. */
  result?: string | number;
}

/** Times the Workload that `exportName(parameters)` of a module returns or resolves to. */
export function timed(label: string, module: URL, exportName: string, parameters?: unknown): Side {
  return { kind: 'timed', label, moduleUrl: module.href, exportName, parameters };
}

/** Takes the Measurement (bytes, say, or CPU time) that `exportName(parameters)` returns or resolves to. */
export function measured(label: string, module: URL, exportName: string, parameters?: unknown): Side {
  return { kind: 'measured', label, moduleUrl: module.href, exportName, parameters };
}

/** Runs an executable that checks its own work and prints a Measurement, as JSON, on its last line. */
export function program(label: string, ...command: string[]): Side {
  return { kind: 'program', label, command };
}
