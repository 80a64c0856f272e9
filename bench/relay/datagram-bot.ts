import { WebRtcLane } from '../../ts/network/client/link/webrtc-lane.js';
import * as wire from '../../ts/network/protocol/index.js';
import { Bot, BUNDLE_TYPE, type Tally } from './bot.js';

const HEARTBEAT = wire.encodeClientMessage({ type: 'Heartbeat' });
export const [INPUTS_TYPE] = wire.encodeClientMessage({ type: 'Inputs', inputs: [] });
export const [PING_TYPE] = wire.encodeClientMessage({ type: 'Ping', clientTimeMs: 0 });
export const [SIGNAL_TYPE] = wire.encodeClientMessage({ type: 'LaneSignal', lane: 1, text: '' });
const [RELAY_SIGNAL_TYPE] = wire.encodeRelayMessage({ type: 'LaneSignal', lane: 1, text: '' });
/** What a real client does at a round trip of 100 ms. */
const INPUT_REPEATS = 6;
const TICKS_PER_HEARTBEAT = 3;

/** A bot whose play goes by datagram once its lane answers. */
export class DatagramBot {
  private readonly bot: Bot;
  private readonly channel = new wire.DatagramChannel();
  private lane: WebRtcLane | undefined;
  private works = false;
  private position = 0;
  private input = HEARTBEAT;
  private repeatsLeft = 0;
  private quietTicks = 0;

  /** The bare server's bundles hold no position to acknowledge. */
  constructor(
    private readonly sendOnSocket: (bytes: Uint8Array) => void,
    index: number,
    private readonly tally: Tally,
    private readonly acknowledges: boolean,
  ) {
    this.bot = new Bot((bytes) => this.route(bytes), index, tally);
  }

  hello(): void {
    this.bot.hello();
  }

  onMessage(bytes: Uint8Array): void {
    if (bytes[0] === RELAY_SIGNAL_TYPE)
      return this.lane?.onSignal((wire.decodeRelayMessage(bytes) as wire.LaneSignal).text);
    if (bytes[0] !== BUNDLE_TYPE) return this.bot.onMessage(bytes);
    this.lane ??= this.openLane();
    // Only what comes by datagram may count as delivered.
    this.tally.bundles--;
    this.onBundle(bytes);
  }

  private openLane(): WebRtcLane {
    return new WebRtcLane('127.0.0.1', {
      signal: (text) => this.sendOnSocket(wire.encodeClientMessage({ type: 'LaneSignal', lane: 1, text })),
      onDatagram: (bytes) => {
        this.works = true;
        for (const message of this.channel.open(bytes)?.messages ?? [])
          if (message[0] === BUNDLE_TYPE) this.onBundle(message);
          else this.bot.onMessage(message);
      },
      onClose: () => this.tally.refusals++,
    });
  }

  private onBundle(bytes: Uint8Array): void {
    if (this.acknowledges) {
      const { start, entries } = wire.decodeRelayMessage(bytes) as wire.Bundle;
      this.position = Math.max(this.position, start + entries.length);
    }
    this.bot.onMessage(bytes);
    if (!this.works) return;
    if (this.repeatsLeft-- > 0) this.sendDatagram(this.input);
    else if (++this.quietTicks % TICKS_PER_HEARTBEAT === 0) this.sendDatagram(HEARTBEAT);
  }

  private route(bytes: Uint8Array): void {
    if (bytes[0] === PING_TYPE) this.sendDatagram(bytes);
    if (this.works && bytes[0] === INPUTS_TYPE) [this.input, this.repeatsLeft] = [bytes, INPUT_REPEATS];
    else if (!this.works || bytes[0] !== HEARTBEAT[0]) this.sendOnSocket(bytes);
  }

  private sendDatagram(message: Uint8Array): void {
    this.lane?.send(this.channel.seal({ acknowledged: this.position, messages: [message] }) as Uint8Array);
  }
}
