// The peers only list the pairs: they are spared the ordering, the normals and the depths.
import Flatbush from 'flatbush';
import RBush, { type BBox } from 'rbush';
import type { Workload } from '../harness/suite.js';
import { type Columns, Crowd, type CrowdOptions } from './crowd.js';

type Finder = (columns: Columns, offer: (a: number, b: number) => void) => () => void;

function workloadOf(options: CrowdOptions, finder: Finder): Workload {
  const column = (): Float32Array => new Float32Array(options.count);
  const crowd = new Crowd(options, { x: column(), y: column(), radius: column(), halfWidth: column() });
  const { x, y, radius } = crowd.columns;
  const pairs = { count: 0, a: new Int32Array(4 * options.count), b: new Int32Array(4 * options.count) };
  const find = finder(crowd.columns, (a, b) => {
    if (b <= a) return;
    const dx = x[b] - x[a];
    const dy = y[b] - y[a];
    const reach = radius[a] + radius[b];
    if (dx * dx + dy * dy > reach * reach) return;
    pairs.a[pairs.count] = a;
    pairs.b[pairs.count++] = b;
  });
  let frames = 0;
  const show = (frame: number): void => {
    crowd.moveTo(frame);
    pairs.count = 0;
    find();
  };
  return {
    run: () => show(++frames),
    check() {
      crowd.check(pairs);
      show(0);
      return crowd.check(pairs);
    },
  };
}

export function flatbush(options: CrowdOptions): Workload {
  return workloadOf(options, ({ x, y, radius }, offer) => {
    let current = 0;
    // Refusing every result spares flatbush from filling an array.
    const visit = (other: number): boolean => {
      offer(current, other);
      return false;
    };
    return () => {
      const tree = new Flatbush(options.count);
      for (let i = 0; i < options.count; i++) {
        tree.add(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i]);
      }
      tree.finish();
      for (let i = 0; i < options.count; i++) {
        current = i;
        tree.search(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i], visit);
      }
    };
  });
}

export function rbush(options: CrowdOptions): Workload {
  return workloadOf(options, ({ x, y, radius }, offer) => {
    const items = Array.from({ length: options.count }, (_, id) => ({
      minX: 0.5,
      minY: 0.5,
      maxX: 0.5,
      maxY: 0.5,
      id,
    }));
    const tree = new RBush<BBox & { id: number }>();
    return () => {
      for (const item of items) {
        const { id } = item;
        item.minX = x[id] - radius[id];
        item.minY = y[id] - radius[id];
        item.maxX = x[id] + radius[id];
        item.maxY = y[id] + radius[id];
      }
      tree.clear().load(items);
      for (const item of items) {
        for (const other of tree.search(item)) offer(item.id, other.id);
      }
    };
  });
}
