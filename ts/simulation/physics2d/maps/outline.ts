// Joins the edges of many tiles into a few chains. Points are whole numbers, so that "the same line" is exact.
import type { Point, ShapeOptions } from '../../../../bindings/physics2d/types.js';
import { RT_MAX_CHAIN_POINTS } from '../../../../bindings/limits.js';
import { Shape } from '../shape.js';

/** An outline's points are in this many parts of a pixel. */
export const PARTS = 64;

/** Solid ground is on its right, as the map is drawn. Edges of one surface share their `options`. */
interface Edge {
  readonly from: Point;
  to: Point;
  readonly options: ShapeOptions;
}

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));
const keyOf = ({ x, y }: Point): string => `${x},${y}`;
const inOrder = (a: Point, b: Point): number => a.x - b.x || a.y - b.y;

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Of the edges on one line, where two run against each other the ground is solid on both sides, and both go. */
function exposed(line: readonly Edge[]): Edge[] {
  const spans = line
    .map((edge) => {
      const isForward = inOrder(edge.from, edge.to) < 0;
      return { edge, isForward, low: isForward ? edge.from : edge.to, high: isForward ? edge.to : edge.from };
    })
    .sort((a, b) => inOrder(a.low, b.low));
  const stops = spans.flatMap(({ low, high }) => [low, high]).sort(inOrder);
  const [forwards, backwards]: Edge[][] = [[], []];
  let open: typeof spans = [];
  for (let stop = 1, next = 0; stop < stops.length; stop++) {
    const [from, to] = [stops[stop - 1], stops[stop]];
    if (inOrder(from, to) === 0) continue;
    open = open.filter(({ high }) => inOrder(high, from) > 0);
    while (next < spans.length && inOrder(spans[next].low, from) === 0) open.push(spans[next++]);
    const surplus = open.reduce((sum, { isForward }) => sum + (isForward ? 1 : -1), 0);
    const kept = open.filter(({ isForward }) => isForward === surplus > 0).slice(0, Math.abs(surplus));
    for (const { edge, isForward } of kept) {
      const edges = isForward ? forwards : backwards;
      const last = edges.at(-1);
      if (last?.options === edge.options && inOrder(last.to, from) === 0) last.to = to;
      else edges.push({ from, to, options: edge.options });
    }
  }
  return [...forwards, ...backwards.map(({ from, to, options }) => ({ from: to, to: from, options }))];
}

const turn = (a: Edge, b: Edge): number =>
  Math.sign((a.to.x - a.from.x) * (b.to.y - b.from.y) - (a.to.y - a.from.y) * (b.to.x - b.from.x));

/** Follows the edges of one surface from a first, and uses them up. */
function walk(first: Edge, unused: Set<Edge>, byStart: Map<string, Edge[]>): Point[] {
  const path = [first.from];
  for (let edge: Edge | undefined = first; edge;) {
    const last: Edge = edge;
    unused.delete(last);
    path.push(last.to);
    // Where two tiles touch by their corners, turning into the ground gives each a loop of its own.
    edge = (byStart.get(keyOf(last.to)) ?? [])
      .filter((next) => next === first || (unused.has(next) && next.options === first.options))
      .sort((a, b) => turn(last, b) - turn(last, a))[0];
    if (edge === first) break;
  }
  return path;
}

function chainsOf(path: readonly Point[], options: ShapeOptions): Shape[] {
  const points = path.map(({ x, y }) => ({ x: x / PARTS, y: y / PARTS }));
  const isClosed = inOrder(path[0], path[path.length - 1]) === 0;
  if (isClosed && path.length <= RT_MAX_CHAIN_POINTS) return [Shape.loop(points.slice(0, -1), options)];
  const chains: Shape[] = [];
  for (let first = 0; first < points.length - 1; first += RT_MAX_CHAIN_POINTS - 1)
    chains.push(Shape.chain(points.slice(first, first + RT_MAX_CHAIN_POINTS), options));
  return chains;
}

export class Outline {
  private readonly lines = new Map<string, Edge[]>();

  add(from: Point, to: Point, options: ShapeOptions): void {
    const divisor = gcd(to.x - from.x, to.y - from.y) * Math.sign(inOrder(to, from));
    if (divisor === 0) return;
    const [x, y] = [(to.x - from.x) / divisor, (to.y - from.y) / divisor];
    append(this.lines, `${x},${y},${x * from.y - y * from.x}`, { from, to, options });
  }

  /** In pixels. A chain ends only where the surface changes, or an open line does. */
  chains(): Shape[] {
    const edges = [...this.lines.values()].flatMap(exposed);
    const [byStart, byEnd] = [new Map<string, Edge[]>(), new Map<string, Edge[]>()];
    for (const edge of edges) {
      append(byStart, keyOf(edge.from), edge);
      append(byEnd, keyOf(edge.to), edge);
    }
    const isHead = ({ from, options }: Edge): boolean =>
      !byEnd.get(keyOf(from))?.some((before) => before.options === options);
    const unused = new Set(edges);
    return [...edges.filter(isHead), ...edges].flatMap((first) =>
      unused.has(first) ? chainsOf(walk(first, unused, byStart), first.options) : [],
    );
  }
}
