// How the two ends of a WebRTC lane meet. Each sends only its keys, and writes the other's session description
// itself, so nothing that a client says can reach the relay's SDP parser, or name an address to it.

/** Both ends create the one channel, so that no round trip is spent on opening it. */
export const CHANNEL = { negotiated: true, id: 0, maxRetransmits: 0 } as const;
export const MAX_CHANNEL_MESSAGE_BYTES = 1200;
/** A lane that has not opened by then is given up. */
export const LANE_OPEN_TIMEOUT_MS = 15_000;

/** One end's ICE credentials, and the SHA-256 of its DTLS certificate. As JSON, they are the client's only signal. */
export interface LaneKeys {
  readonly ufrag: string;
  readonly password: string;
  readonly fingerprint: string;
}

export interface LaneAddress {
  /** Without it, the host that the client's socket reached. */
  readonly host?: string;
  readonly port: number;
}

export interface IceServer {
  readonly urls: string;
  readonly username?: string;
  readonly credential?: string;
}

/** The relay's first signal has its keys. Later ones add the addresses that a STUN server has seen. */
export interface RelaySignal {
  readonly keys?: LaneKeys;
  readonly iceServers?: readonly IceServer[];
  readonly addresses: readonly LaneAddress[];
}

const KEY_FORMATS: Record<keyof LaneKeys, RegExp> = {
  ufrag: /^[A-Za-z\d+/]{4,64}$/,
  password: /^[A-Za-z\d+/]{22,128}$/,
  fingerprint: /^[A-Fa-f\d]{2}(:[A-Fa-f\d]{2}){31}$/,
};

/** The keys of a session description that this end's own WebRTC wrote. */
export function keysOf(sdp: string): LaneKeys {
  const attribute = (prefix: string): string => new RegExp(`^a=${prefix}(\\S+)`, 'im').exec(sdp)?.[1] ?? '';
  return {
    ufrag: attribute('ice-ufrag:'),
    password: attribute('ice-pwd:'),
    fingerprint: attribute('fingerprint:sha-256 '),
  };
}

/** The other end's session description. Throws if its keys are not well formed. */
export function descriptionOf(type: 'offer' | 'answer', keys: LaneKeys): string {
  for (const [name, format] of Object.entries(KEY_FORMATS)) {
    const value: unknown = keys[name as keyof LaneKeys];
    if (typeof value !== 'string' || !format.test(value)) throw new Error(`The lane's ${name} is malformed.`);
  }
  return [
    'v=0',
    'o=- 0 0 IN IP4 0.0.0.0',
    's=-',
    't=0 0',
    'a=group:BUNDLE 0',
    'm=application 9 UDP/DTLS/SCTP webrtc-datachannel',
    'c=IN IP4 0.0.0.0',
    'a=mid:0',
    'a=ice-options:trickle',
    `a=ice-ufrag:${keys.ufrag}`,
    `a=ice-pwd:${keys.password}`,
    `a=fingerprint:sha-256 ${keys.fingerprint}`,
    `a=setup:${type === 'offer' ? 'actpass' : 'active'}`,
    'a=sctp-port:5000',
    `a=max-message-size:${MAX_CHANNEL_MESSAGE_BYTES}`,
    '',
  ].join('\r\n');
}
