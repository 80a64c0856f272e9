// The sides that need systems.c. The suite's `prepare` builds it, and writes a gen/sides.ts that calls this.
import type { CSystem, SystemClass } from 'retick';
import { compileModule, instantiate } from '../../bindings/module.js';
import type { Workload } from '../harness/suite.js';
import { createWorld, rollback, type Size } from './match.js';

type Side = (size: Size) => Promise<Workload>;

export function sidesOf(Move: SystemClass & typeof CSystem): { inC: Side; rawHash: Side } {
  return {
    inC: (size) => rollback(Move, size),
    async rawHash(size) {
      const { Simulation: simulation } = await createWorld(Move, size);
      simulation.advance();
      const state = simulation.exportState(1);
      const { exports, buffer, heapStart } = await instantiate(
        await compileModule(Move.module.base64),
        state.length,
      );
      const { raw_xxh3: xxh3 } = exports as unknown as { raw_xxh3: (at: number, bytes: number) => number };
      const ofZeros = xxh3(heapStart, state.length);
      new Uint8Array(buffer).set(state, heapStart);
      let last = ofZeros;
      return {
        run: () => void (last = xxh3(heapStart, state.length)),
        check() {
          if (last === ofZeros) throw new Error('The bytes were not hashed');
        },
      };
    },
  };
}
