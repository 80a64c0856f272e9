import type { Clock, Transport } from '../../protocol/index.js';
import type { Downloads } from './downloads.js';

/** Trouble added to a connection on purpose, to see how a game feels on a worse network. */
export interface NetworkConditions {
  /** Added to the round trip, half in each direction. */
  readonly latencyMs: number;
  /** Each round trip takes up to this much longer again. */
  readonly jitterMs: number;
  /** The share of packets lost in each direction. A datagram is dropped, and a socket's message held up. */
  readonly loss?: number;
}

/** Totals over all of a connection's sockets and lanes. Bytes are payload, without their framing. */
export interface Traffic {
  messagesSent: number;
  bytesSent: number;
  messagesReceived: number;
  bytesReceived: number;
}

/** What one connection's sockets share. */
export interface SocketContext {
  readonly clock: Clock;
  readonly transport: Transport;
  readonly random: () => number;
  readonly traffic: Traffic;
  readonly downloads: Downloads;
  readonly wantsDatagrams: boolean;
  conditions: Required<NetworkConditions>;
}

export function addedDelayMs({ conditions: { latencyMs, jitterMs }, random }: SocketContext): number {
  return (latencyMs + (jitterMs > 0 ? jitterMs * random() : 0)) / 2;
}

export function isLost({ conditions: { loss }, random }: SocketContext): boolean {
  return loss > 0 && random() < loss;
}
