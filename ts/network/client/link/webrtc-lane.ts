import type { Lane, LaneListener } from '../../protocol/index.js';
import {
  CHANNEL,
  descriptionOf,
  keysOf,
  LANE_OPEN_TIMEOUT_MS,
  type RelaySignal,
} from '../../protocol/webrtc.js';

/** A few frames' worth. What would wait behind more is better lost than late. */
const MAX_BUFFERED_BYTES = 4096;
/** That of a host candidate in RFC 8445. */
const TOP_PRIORITY = 2_130_706_431;

/** A client's end of a lane, on an unordered and unreliable data channel. It sends none of its own addresses. */
export class WebRtcLane implements Lane {
  private peer: RTCPeerConnection | undefined;
  private channel: RTCDataChannel | undefined;
  private offer: RTCSessionDescriptionInit | undefined;
  private candidates = 0;
  private steps = Promise.resolve();
  private closed = false;
  private readonly deadline = setTimeout(() => this.fail(), LANE_OPEN_TIMEOUT_MS);

  constructor(
    private readonly socketHost: string,
    private readonly listener: LaneListener,
  ) {
    this.enqueue(() => this.makeOffer());
  }

  onSignal(text: string): void {
    this.enqueue(() => this.follow(this.peer as RTCPeerConnection, JSON.parse(text) as RelaySignal));
  }

  send(bytes: Uint8Array): void {
    const { channel } = this;
    if (channel?.readyState !== 'open' || channel.bufferedAmount > MAX_BUFFERED_BYTES) return;
    try {
      channel.send(bytes as Uint8Array<ArrayBuffer>);
    } catch {
      // The channel is closing on another thread, and will say so.
    }
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.deadline);
    this.channel?.close();
    this.peer?.close();
  }

  private enqueue(step: () => Promise<void>): void {
    this.steps = this.steps.then(() => (this.closed ? undefined : step())).catch(() => this.fail());
  }

  private async makeOffer(): Promise<void> {
    const peer = (this.peer = new RTCPeerConnection({ iceServers: [] }));
    const channel = (this.channel = peer.createDataChannel('', { ...CHANNEL, ordered: false }));
    channel.binaryType = 'arraybuffer';
    channel.onopen = () => clearTimeout(this.deadline);
    channel.onclose = () => this.fail();
    channel.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (!this.closed && typeof data !== 'string') this.listener.onDatagram(new Uint8Array(data));
    };
    peer.onconnectionstatechange = () => {
      if (peer.connectionState === 'failed') this.fail();
    };
    this.offer = await peer.createOffer();
    if (!this.closed) this.listener.signal(JSON.stringify(keysOf(this.offer.sdp ?? '')));
  }

  private async follow(peer: RTCPeerConnection, { keys, iceServers, addresses }: RelaySignal): Promise<void> {
    if (keys) {
      // Setting the offer starts the gathering, so it has waited for the operator's servers.
      if (iceServers?.length) peer.setConfiguration({ iceServers: [...iceServers] });
      await peer.setLocalDescription(this.offer);
      await peer.setRemoteDescription({ type: 'answer', sdp: descriptionOf('answer', keys) });
    }
    for (const { host = this.socketHost, port } of addresses) {
      const index = this.candidates++;
      const candidate = `candidate:${index} 1 udp ${TOP_PRIORITY - index} ${host} ${port} typ host`;
      // Not every browser takes a name, and the next address may do.
      await peer.addIceCandidate({ candidate, sdpMid: '0' }).catch(() => undefined);
    }
  }

  private fail(): void {
    if (this.closed) return;
    this.close();
    this.listener.onClose();
  }
}
