// Importing this gives Node an `RTCPeerConnection` that stays on loopback, so that the real client opens lanes.
import { RTCPeerConnection as Polyfill } from 'node-datachannel/polyfill';
import { LOOPBACK } from './udp-proxy.js';

export class LoopbackPeer extends Polyfill {
  /** The one that was made last. */
  static latest: LoopbackPeer;

  constructor() {
    super({ iceServers: [], bindAddress: LOOPBACK } as RTCConfiguration);
    LoopbackPeer.latest = this;
  }

  /** The library sets its own offer as soon as it has a channel. */
  override async setLocalDescription(): Promise<void> {}
}

Object.assign(globalThis, { RTCPeerConnection: LoopbackPeer });
