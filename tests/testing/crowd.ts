import type { VirtualClient, VirtualMatch } from 'retick/testing';
import * as wire from '../../ts/network/protocol/index.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';

const BUNDLE_TYPE = wire.encodeRelayMessage({ type: 'Bundle', start: 0, sealedTick: 0, entries: [] })[0];
const LEAD_TICKS = 4;

/**
 * Players who change held inputs of two floats on every tick, and simulate nothing: they vote as one real client does,
 * and upload its state. The relay has all the work of a full room, and the test that of one player.
 */
export class Crowd {
  readonly closes: string[] = [];
  private readonly voices: ((message: wire.ClientMessage) => void)[] = [];
  private readonly states = new Map<number, wire.Transfer>();
  private readonly random = new SeededRandom(1);

  constructor(
    private readonly match: VirtualMatch,
    private readonly leader: VirtualClient,
    private readonly inputTypes: readonly number[],
  ) {
    const { client } = leader.provider;
    const send = client.send.bind(client);
    client.send = (message) => {
      if (message.type === 'Vote') this.echo(message);
      return send(message);
    };
  }

  add(): void {
    const { match, random } = this;
    const { schema, config } = this.leader.runner;
    const { gameVersion, maxEntities, shards } = config;
    const build = { schemaHash: schema.hash, gameVersion, maxEntities, shards };
    const { clock } = this.leader.link.uplink;
    const say = (message: wire.ClientMessage): void => socket.send(wire.encodeClientMessage(message));
    const uploads = new wire.BulkSender(clock, say);
    let seq = 0;
    const link = new VirtualLink(clock, match.relay.accept, this.leader.link.quality, random);
    const socket = link.connect('', {
      onOpen: () => say({ type: 'Hello', build, room: 'simulated', mayCreate: false, role: 'player' }),
      onClose: (_code, reason) => this.closes.push(reason),
      onMessage: (bytes) => {
        if (bytes[0] === BUNDLE_TYPE) {
          const tick = match.sealedTick + LEAD_TICKS;
          const payload = new Uint8Array(Float32Array.of(random.float(), random.float()).buffer);
          return say({
            type: 'Inputs',
            inputs: this.inputTypes.map((type) => ({ seq: ++seq, tick, type, payload })),
          });
        }
        const message = wire.decodeRelayMessage(bytes);
        if (message.type === 'Welcome') this.voices.push(say);
        if (message.type === 'Chunk') say({ type: 'ChunkReceipt', declined: false });
        if (message.type === 'ChunkReceipt') uploads.onAcknowledged(message.declined);
        if (message.type === 'CheckpointRequest')
          uploads.queue(this.states.get(message.tick) as wire.Transfer);
      },
    });
  }

  private echo(vote: Extract<wire.ClientMessage, { type: 'Vote' }>): void {
    const { tick } = vote;
    this.states.set(tick, wire.pack('state', tick, this.leader.runner.Simulation.exportState(tick)));
    for (const say of this.voices) say(vote);
  }
}
