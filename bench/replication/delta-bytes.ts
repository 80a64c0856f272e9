// On each tick a fresh random 5% of the entities move, which is the dearest choice of rows to describe.
import { PRNG } from 'retick';
import { ChangeTracker, DeltaReceiver } from 'retick/replication';
import type { Measurement } from '../harness/suite.js';
import { Position, Velocity } from './gen/core.js';
import { emptyWorld, ENTITIES, fullWorld, positionSum } from './world.js';

const TICKS = 60;

class MoveSome {
  static readonly inject = [Position, Velocity, PRNG];
  constructor(
    private readonly position: Position,
    private readonly velocity: Velocity,
    private readonly prng: PRNG,
  ) {}

  update(): void {
    const movers = new Set<number>();
    while (movers.size < ENTITIES * 0.05) movers.add(this.prng.getRandomInt(0, ENTITIES));
    for (const row of movers) {
      this.position.unsafe.x[row] += this.velocity.unsafe.x[row];
      this.position.unsafe.y[row] += this.velocity.unsafe.y[row];
    }
  }
}

export async function sentBytes(): Promise<Measurement> {
  const [server, client] = [await fullWorld([MoveSome]), await emptyWorld()];
  const receiver = new DeltaReceiver(client);
  let sent = 0;
  new ChangeTracker(server).onDelta.subscribe(({ bytes, baseTick }) => {
    receiver.apply(bytes);
    if (baseTick !== undefined) sent += bytes.length;
  });
  server.step(1 + TICKS);
  return { value: sent / TICKS, result: positionSum(client) };
}

export async function changedBytes(): Promise<Measurement> {
  const server = await fullWorld([MoveSome]);
  const columns = Object.values(server.get(Position).unsafe);
  let changed = 0;
  server.step();
  for (let tick = 0; tick < TICKS; tick++) {
    const before = columns.map((column) => column.slice());
    server.step();
    for (const [index, column] of columns.entries())
      changed += column.filter((value, row) => value !== before[index][row]).byteLength;
  }
  return { value: changed / TICKS, result: positionSum(server) };
}
