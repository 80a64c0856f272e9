import { writeFileSync } from 'node:fs';
import { buildGame } from '../../scripts/lib/games.js';
import { timed, type Side } from '../harness/suite.js';
import type { Size } from './match.js';

const plain = new URL('floor.ts', import.meta.url);
const typescript = new URL('typescript.ts', import.meta.url);
const compiled = new URL('gen/sides.ts', import.meta.url);

export const SIDES = {
  floor: (size) => timed('floor', plain, 'floor', size),
  forOf: (size) => timed('for…of', typescript, 'forOf', size),
  index: (size) => timed('index loop', typescript, 'index', size),
  columns: (size) => timed('column operations', typescript, 'columns', size),
  inC: (size) => timed('C', compiled, 'inC', size),
  hash: (size) => timed('state hash', typescript, 'hash', size),
  rawHash: (size) => timed('XXH3', compiled, 'rawHash', size),
} satisfies Record<string, (size: Size) => Side>;

export async function buildCompiledSides(): Promise<void> {
  await buildGame('bench/rollback');
  writeFileSync(
    compiled,
    `import { sidesOf } from '../compiled.js';
import { Move } from './systems.js';

export const { inC, rawHash } = sidesOf(Move);
`,
  );
}
