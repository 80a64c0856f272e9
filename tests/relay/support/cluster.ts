import assert from 'node:assert/strict';
import type { Directory } from '../../../relay-server/cluster/directory.js';
import { MemoryDirectory } from '../../../relay-server/cluster/memory-directory.js';
import type { RelayCoreOptions } from '../../../relay-server/core/relay-core.js';
import { VirtualClock } from '../../../ts/tools/testing/network/virtual-clock.js';
import type { Puppet } from './puppet.js';
import { Stage } from './stage.js';

type Options = Partial<RelayCoreOptions>;

/** A relay whose way to the directory can be cut. */
export class Node extends Stage {
  constructor(
    url: string,
    shared: Directory,
    clock: VirtualClock,
    options: Options,
    readonly line = { cut: false },
  ) {
    const directory = new Proxy(shared, {
      get: (target, name) =>
        line.cut ? () => assert.fail('unreachable') : (Reflect.get(target, name) as unknown),
    });
    const room = { checkpointIntervalTicks: 180, ...options.room };
    super({ ...options, room, cluster: { directory, url } }, clock);
  }

  /** To everyone else, a relay that nothing can reach is dead. */
  kill(): void {
    this.line.cut = true;
    for (const wire of this.wires.values()) wire.severed = true;
  }
}

/** Relays at `ws://a`, `ws://b` and so on, one for each of `options`, that know of each other. */
export function clusterOf(...options: Options[]): Node[] {
  const clock = new VirtualClock();
  const directory = new MemoryDirectory(clock);
  const nodes = options.map((own, i) => new Node(`ws://${'abcdef'[i]}`, directory, clock, own));
  clock.advance(400);
  return nodes;
}

export function play(stage: Stage, players: Puppet[], durationMs: number): void {
  for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += 100) {
    for (const player of players) player.input(player.tick + 3);
    stage.run(100);
  }
}
