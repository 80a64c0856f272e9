/** The functions whose last bits the language leaves to each engine. */
const INEXACT_MATH = [
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2'],
  ...['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'],
  ...['exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'cbrt', 'hypot'],
];

type Callable = (...values: unknown[]) => number;

interface Patch {
  readonly owner: Record<string, unknown>;
  readonly key: string;
  readonly standIn: unknown;
  /** What stood there before, which may be another watch's stand-in. */
  original: unknown;
  inherited: boolean;
}

/** What to use in place of an unsafe call. */
export function remedyFor(call: string): string {
  if (call === 'Math.random') return 'Use the PRNG.';
  if (call.startsWith('Math.')) return 'Its last bits differ between browsers. Use MathOps.';
  return 'Count ticks instead.';
}

/** Sees calls to the clocks, `Math.random` and inexact `Math`. The globals are replaced only within `run`. */
export class UnsafeCallWatch {
  /** Added to what the clocks say. */
  clockShiftMs = 0;
  private readonly patches: Patch[] = [];

  constructor(private readonly onCall: (call: string) => void) {
    for (const key of ['random', ...INEXACT_MATH]) this.watch(Math, 'Math', key, false);
    this.watch(Date, 'Date', 'now', true);
    if (typeof performance !== 'undefined') this.watch(performance, 'performance', 'now', true);
    this.watchDateConstructor();
  }

  run(work: () => void): void {
    for (const patch of this.patches) {
      patch.original = patch.owner[patch.key];
      patch.inherited = !Object.hasOwn(patch.owner, patch.key);
      // A page may have frozen these objects, in which case the calls go unseen.
      Reflect.set(patch.owner, patch.key, patch.standIn);
    }
    try {
      work();
    } finally {
      for (const { owner, key, original, inherited } of this.patches) {
        if (inherited) Reflect.deleteProperty(owner, key);
        else Reflect.set(owner, key, original);
      }
    }
  }

  private watch(owner: object, ownerName: string, key: string, isClock: boolean): void {
    const call = `${ownerName}.${key}`;
    const patch = this.add(owner, key, (...values: unknown[]): number => {
      this.onCall(call);
      const result = (patch.original as Callable).apply(owner, values);
      return isClock ? result + this.clockShiftMs : result;
    });
  }

  private watchDateConstructor(): void {
    const construct = (_target: unknown, values: unknown[], kind: NewableFunction): object => {
      const Original = patch.original as DateConstructor;
      const date = Reflect.construct(Original, values, kind) as Date;
      if (values.length > 0) return date;
      this.onCall('new Date');
      date.setTime(date.getTime() + this.clockShiftMs);
      return date;
    };
    const patch = this.add(globalThis, 'Date', new Proxy(Date, { construct }));
  }

  private add(owner: object, key: string, standIn: unknown): Patch {
    const members = owner as Record<string, unknown>;
    const patch = { owner: members, key, standIn, original: members[key], inherited: false };
    this.patches.push(patch);
    return patch;
  }
}
