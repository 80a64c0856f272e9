// Positional queries of 1,024 boxes. Each side reads the cell's own columns, and writes every row's answer.
import { type Aabb, SpatialCell } from 'retick/scene';
import type { Workload } from '../harness/suite.js';
import { seededRandom } from './crowd.js';

const ROWS = 1024;
const QUERIES = 64;
const MISS = 0xffffffff;

type Scan = (cell: SpatialCell, box: Aabb) => number;

async function workloadOf(scan: Scan): Promise<Workload> {
  const random = seededRandom();
  const boxOf = (size: number): Aabb => {
    const min = Float32Array.from({ length: 3 }, () => random() * (100 - size));
    return { min, max: min.map((low) => low + size) };
  };
  const cell = await SpatialCell.create(ROWS);
  for (let row = 0; row < ROWS; row++) cell.alloc(boxOf(4));
  const queries = Array.from({ length: QUERIES }, () => boxOf(30));
  let hits = 0;
  return {
    operations: QUERIES,
    run() {
      for (const box of queries) hits += scan(cell, box);
    },
    check: (runs) => `${hits / runs} hits, the last at ${cell.results.filter((row) => row !== MISS).join()}`,
  };
}

export function cellScan(): Promise<Workload> {
  return workloadOf((cell, box) => cell.queryAabb(box));
}

export function plainLoop(): Promise<Workload> {
  return workloadOf(({ columns, results }, { min, max }) => {
    const { minX, minY, minZ, maxX, maxY, maxZ } = columns;
    const x0 = min[0],
      y0 = min[1],
      z0 = min[2],
      x1 = max[0],
      y1 = max[1],
      z1 = max[2];
    let count = 0;
    for (let row = 0; row < ROWS; row++) {
      if (
        minX[row] <= x1 &&
        maxX[row] >= x0 &&
        minY[row] <= y1 &&
        maxY[row] >= y0 &&
        minZ[row] <= z1 &&
        maxZ[row] >= z0
      ) {
        results[row] = row;
        count++;
      } else {
        results[row] = MISS;
      }
    }
    return count;
  });
}

export function branchlessLoop(): Promise<Workload> {
  return workloadOf(({ columns, results }, { min, max }) => {
    const { minX, minY, minZ, maxX, maxY, maxZ } = columns;
    const x0 = min[0],
      y0 = min[1],
      z0 = min[2],
      x1 = max[0],
      y1 = max[1],
      z1 = max[2];
    let count = 0;
    for (let row = 0; row < ROWS; row++) {
      const hit =
        +(minX[row] <= x1) &
        +(maxX[row] >= x0) &
        +(minY[row] <= y1) &
        +(maxY[row] >= y0) &
        +(minZ[row] <= z1) &
        +(maxZ[row] >= z0);
      results[row] = row | (hit - 1);
      count += hit;
    }
    return count;
  });
}
