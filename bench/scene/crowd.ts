export interface CrowdOptions {
  count: number;
  layout: 'even' | 'mixed-sizes' | 'clusters' | 'walls';
}

export interface Columns {
  x: Float32Array;
  y: Float32Array;
  radius: Float32Array;
  halfWidth: Float32Array;
}

export interface PairList {
  count: number;
  a: ArrayLike<number>;
  b: ArrayLike<number>;
}

/** With radii from 0.5 to 1.5, a body touches about one other. */
const AREA_PER_BODY = 12;
const CLUSTER_SIZE = 500;

export function seededRandom(): () => number {
  let state = 1;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Bodies in no spatial order, at a density that does not depend on their number. */
export class Crowd {
  private readonly homeX: Float32Array;
  private readonly homeY: Float32Array;
  private readonly strays: Float32Array;
  private readonly count: number;

  constructor(
    { count, layout }: CrowdOptions,
    readonly columns: Columns,
  ) {
    const random = seededRandom();
    const side = Math.sqrt((layout === 'clusters' ? CLUSTER_SIZE : count) * AREA_PER_BODY);
    const clusters = Array.from({ length: count / CLUSTER_SIZE }, () => [random() * 1e6, random() * 1e6]);
    this.count = count;
    this.homeX = new Float32Array(count);
    this.homeY = new Float32Array(count);
    this.strays = Float32Array.from({ length: 8192 }, () => 2 * random() - 1);
    for (let i = 0; i < count; i++) {
      const [left, top] = layout === 'clusters' ? clusters[i % clusters.length] : [0, 0];
      this.homeX[i] = left + random() * side;
      this.homeY[i] = top + random() * side;
      columns.radius[i] = layout === 'mixed-sizes' && i % 1000 === 0 ? 40 : 0.5 + random();
      columns.halfWidth[i] = layout === 'walls' && i % 100 === 0 ? 80 : 0;
    }
  }

  /** Moves every body. No two frames in a row are alike, so neither caches nor branch predictors can learn them. */
  moveTo(frame: number): void {
    const { homeX, homeY, strays } = this;
    const { x, y } = this.columns;
    for (let i = 0; i < this.count; i++) {
      x[i] = homeX[i] + strays[(i + frame) & 8191];
      y[i] = homeY[i] + strays[(i + frame + 4096) & 8191];
    }
  }

  /** Throws unless `found` is what a sweep along y finds. Returns a digest of the pairs. */
  check(found: PairList): string {
    const { x, y, radius, halfWidth } = this.columns;
    const order = Array.from({ length: this.count }, (_, i) => i);
    order.sort((a, b) => y[a] - radius[a] - (y[b] - radius[b]));
    const expected = { count: 0, a: [] as number[], b: [] as number[] };
    order.forEach((a, place) => {
      for (let next = place + 1; next < order.length; next++) {
        const b = order[next];
        if (y[b] - radius[b] > y[a] + radius[a]) break;
        const dx = Math.max(Math.abs(x[b] - x[a]) - halfWidth[a] - halfWidth[b], 0);
        const dy = y[b] - y[a];
        const reach = radius[a] + radius[b];
        if (dx * dx + dy * dy > reach * reach) continue;
        expected.a[expected.count] = Math.min(a, b);
        expected.b[expected.count++] = Math.max(a, b);
      }
    });
    if (digest(found) !== digest(expected))
      throw new Error(`Found ${digest(found)}, not ${digest(expected)}`);
    return digest(found);
  }
}

function digest({ count, a, b }: PairList): string {
  let sum = 0;
  for (let i = 0; i < count; i++) sum = (sum + Math.imul(a[i] * 2 + 1, Math.imul(b[i], 0x9e3779b1))) >>> 0;
  return `${count} pairs, sum ${sum}`;
}
