import type { DataChannel, PeerConnection } from 'node-datachannel';
import type { Lane, LaneListener } from '../../../ts/network/protocol/index.js';
import {
  CHANNEL,
  descriptionOf,
  type IceServer,
  keysOf,
  LANE_OPEN_TIMEOUT_MS,
  type LaneAddress,
  type LaneKeys,
  type RelaySignal,
} from '../../../ts/network/protocol/webrtc.js';
import { type Logger, messageOf } from '../../support/logger.js';
import { ignore, type UdpPort } from './udp-port.js';

/** The library queues what arrives without limit, so a flood must end its lane and not merely be dropped. */
const FLOOD = { datagrams: 5000, withinMs: 1000 };

export interface LaneSetup {
  readonly port: UdpPort;
  readonly addresses: readonly LaneAddress[];
  readonly iceServers: readonly IceServer[];
  readonly log: Logger;
}

/** The relay's end of a lane. It is given no candidates, so it sends only to where its client's packets came from. */
export class ChannelLane implements Lane {
  private peer: PeerConnection | undefined;
  private channel: DataChannel | undefined;
  /** Open, with nothing waiting. Kept here, since each question to the library is a native call. */
  private isClear = false;
  private closed = false;
  private received = 0;
  private countedSinceMs = performance.now();
  private readonly deadline = setTimeout(
    () => this.fail('The lane did not open in time.'),
    LANE_OPEN_TIMEOUT_MS,
  );

  constructor(
    private readonly setup: LaneSetup,
    private readonly listener: LaneListener,
  ) {}

  onSignal(text: string): void {
    queueMicrotask(() => {
      if (this.closed) return;
      try {
        if (this.peer) throw new Error('A lane takes one signal.');
        this.answer(descriptionOf('offer', JSON.parse(text) as LaneKeys));
      } catch (error) {
        this.fail(error instanceof SyntaxError ? 'The signal is not JSON.' : messageOf(error));
      }
    });
  }

  send(bytes: Uint8Array): void {
    if (!this.isClear) return;
    try {
      this.isClear = (this.channel as DataChannel).sendMessageBinary(bytes);
    } catch {
      // The channel is closing on another thread, and will say so.
    }
  }

  close(): void {
    this.closed = true;
    this.isClear = false;
    clearTimeout(this.deadline);
    this.channel?.close();
    this.peer?.close();
    // The library holds this lane through its callbacks, until it reports the end or these are collected.
    this.channel = this.peer = undefined;
  }

  private answer(offer: string): void {
    const { port, addresses, iceServers } = this.setup;
    const stunUrls = iceServers.map(({ urls }) => urls).filter((url) => url.startsWith('stun:'));
    const peer = (this.peer = port.createPeer(stunUrls));
    peer.onStateChange((state) => {
      if (state === 'failed' || state === 'closed') this.fail(`The peer has ${state}.`);
    });
    peer.onDataChannel((extra) => {
      extra.onClosed(ignore);
      extra.close();
      this.fail('A lane has one channel.');
    });
    peer.onLocalCandidate((candidate) => {
      const [, host, seenPort] = / (\S+) (\d+) typ srflx/.exec(candidate) ?? [];
      if (host) this.signal({ addresses: [{ host, port: Number(seenPort) }] });
    });
    peer.setRemoteDescription(offer, 'offer');
    this.listenTo((this.channel = peer.createDataChannel('', { ...CHANNEL, unordered: true })));
    this.signal({ keys: keysOf(peer.localDescription()?.sdp ?? ''), iceServers, addresses });
  }

  private listenTo(channel: DataChannel): void {
    const clear = (): void => void (this.isClear = !this.closed);
    channel.onClosed(() => this.fail('The channel has closed.'));
    channel.onBufferedAmountLow(clear);
    channel.onOpen(() => {
      clearTimeout(this.deadline);
      clear();
    });
    channel.onMessage((data) => {
      if (typeof data === 'string') this.fail('Datagrams must be binary.');
      else if (this.isFlooded()) this.fail(`${FLOOD.datagrams} datagrams came within ${FLOOD.withinMs} ms.`);
      else if (!this.closed) this.listener.onDatagram(data as Buffer);
    });
  }

  private isFlooded(): boolean {
    if (++this.received % FLOOD.datagrams !== 0) return false;
    const sinceMs = this.countedSinceMs;
    this.countedSinceMs = performance.now();
    return this.countedSinceMs - sinceMs < FLOOD.withinMs;
  }

  private signal(signal: RelaySignal): void {
    if (!this.closed) this.listener.signal(JSON.stringify(signal));
  }

  private fail(message: string): void {
    if (this.closed) return;
    this.close();
    this.setup.log('debug', 'lane closed', { message });
    this.listener.onClose();
  }
}
