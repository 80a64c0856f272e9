import { ColumnOps, computeStateHash, type IECSSystem } from 'retick';
import type { Workload } from '../harness/suite.js';
import { Moving, Transform2d, Velocity2d } from './gen/core.js';
import { createWorld, rollback, type Size } from './match.js';

abstract class Move implements IECSSystem {
  static readonly inject = [Moving, Transform2d, Velocity2d, ColumnOps];

  constructor(
    protected readonly moving: Moving,
    protected readonly transform: Transform2d,
    protected readonly velocity: Velocity2d,
    protected readonly ops: ColumnOps,
  ) {}

  abstract update(): void;
}

class MoveForOf extends Move {
  update(): void {
    const { positionX, positionY, previousX, previousY } = this.transform.unsafe;
    const { velocityX, velocityY } = this.velocity.unsafe;
    for (const e of this.moving) {
      previousX[e] = positionX[e];
      previousY[e] = positionY[e];
      positionX[e] += velocityX[e];
      positionY[e] += velocityY[e];
    }
  }
}

export class MoveByIndex extends Move {
  update(): void {
    const { positionX, positionY, previousX, previousY } = this.transform.unsafe;
    const { velocityX, velocityY } = this.velocity.unsafe;
    const { entities } = this.moving;
    for (let i = 0; i < entities.length; i++) {
      const e = entities[i];
      previousX[e] = positionX[e];
      previousY[e] = positionY[e];
      positionX[e] += velocityX[e];
      positionY[e] += velocityY[e];
    }
  }
}

export class MoveColumns extends Move {
  static readonly writes = [Transform2d];

  update(): void {
    const { ops, moving } = this;
    const { positionX, positionY, previousX, previousY } = this.transform.unsafe;
    const { velocityX, velocityY } = this.velocity.unsafe;
    ops.copy(moving, previousX, positionX);
    ops.add(moving, positionX, positionX, velocityX);
    ops.copy(moving, previousY, positionY);
    ops.add(moving, positionY, positionY, velocityY);
  }
}

export const forOf = (size: Size): Promise<Workload> => rollback(MoveForOf, size);
export const index = (size: Size): Promise<Workload> => rollback(MoveByIndex, size);
export const columns = (size: Size): Promise<Workload> => rollback(MoveColumns, size);

/** Hashes the live state, which unlike a saved tick has no digests to reuse. */
export async function hash(size: Size): Promise<Workload> {
  const { Simulation: simulation } = await createWorld(MoveColumns, size);
  simulation.advance();
  let last = '';
  return {
    run: () => void (last = computeStateHash(simulation.mem.buffer)),
    check() {
      if (last !== simulation.hashAt(1)) throw new Error('The hash is wrong');
    },
  };
}
