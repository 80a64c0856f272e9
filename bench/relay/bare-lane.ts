import type { DataChannel } from 'node-datachannel';
import type { UdpPort } from '../../relay-server/net/datagrams/udp-port.js';
import { decodeClientMessage, encodeRelayMessage, type LaneSignal } from '../../ts/network/protocol/index.js';
import { CHANNEL, descriptionOf, keysOf, type LaneKeys } from '../../ts/network/protocol/webrtc.js';

const CHECKSUM_BYTES = 4;

/** A data channel with none of the relay's guards. It checks no datagram, and finds its one message by position. */
export class BareLane {
  /** The signal to send back. */
  readonly answer: Uint8Array;
  readonly channel: DataChannel;
  private readonly peer;

  constructor(port: UdpPort, signal: Uint8Array, onMessage: (message: Buffer) => void) {
    const keys = JSON.parse((decodeClientMessage(signal) as LaneSignal).text) as LaneKeys;
    this.peer = port.createPeer([]);
    this.peer.setRemoteDescription(descriptionOf('offer', keys), 'offer');
    this.channel = this.peer.createDataChannel('', { ...CHANNEL, unordered: true });
    this.channel.onMessage((data) => {
      const datagram = data as Buffer;
      // After its number come an acknowledgement of 0 and a length, of one byte each.
      onMessage(datagram.subarray(datagram[0] < 128 ? 3 : 4, -CHECKSUM_BYTES));
    });
    const text = JSON.stringify({
      keys: keysOf(this.peer.localDescription()?.sdp ?? ''),
      addresses: [port.binding],
    });
    this.answer = encodeRelayMessage({ type: 'LaneSignal', lane: 1, text });
  }
}
