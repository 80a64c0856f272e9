import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { closeCodeOf, type Socket } from '../../ts/network/protocol/index.js';
import type { Peer } from '../core/connection.js';
import type { RelayCore } from '../core/relay-core.js';
import { Refusal } from '../support/refusal.js';
import { frameOf } from './ws-frame.js';

/** How long a closed client has to take its last messages and answer the close. */
export const CLOSE_TIMEOUT_MS = 2000;
const CONTROL_FRAMES_PER_SECOND = 20;

/** Joins one WebSocket to the relay core. */
export class WsLink implements Socket {
  private readonly listener: ReturnType<RelayCore['accept']>;
  private challenge: Buffer | undefined;
  private challengedAtMs: number;
  private controlFrames = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
    private readonly core: RelayCore,
    peer: Peer,
    readonly openLane: Socket['openLane'],
  ) {
    this.challengedAtMs = core.env.clock.now();
    const listener = (this.listener = core.accept(this, peer));
    socket.on('message', (data: Buffer, isBinary) => {
      if (isBinary) listener.onMessage(data);
      else listener.fail(new Refusal('Malformed', 'Messages must be binary.'));
    });
    socket.on('close', (code) => listener.onClose(code, ''));
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code?.startsWith('WS_ERR_')) listener.fail(new Refusal('Malformed', `${error.message}.`));
    });
    socket.on('ping', () => this.countControlFrame());
    socket.on('pong', (data) => {
      if (this.challenge?.equals(data)) this.challenge = undefined;
      this.countControlFrame();
    });
  }

  get bufferedBytes(): number {
    return this.socket.bufferedAmount;
  }

  send(bytes: Uint8Array): void {
    // With compression off, `ws` queues nothing of its own, so its frames and these stay in order.
    if (this.socket.readyState === this.socket.OPEN) this.stream.write(frameOf(bytes));
  }

  close(code: number, reason: string): void {
    this.socket.close(code, reason);
    if (code === closeCodeOf('Flooding')) this.socket.pause();
    else this.socket.on('message', () => this.countControlFrame());
  }

  /**
   * Run once a second. The kernel would buffer hours of bundles for a client that has stopped reading, so the
   * send buffer alone does not show it. A ping that it must echo does.
   */
  probe(nowMs: number): void {
    const { idleMs } = this.core.env.limits;
    const waitedMs = nowMs - this.challengedAtMs;
    this.controlFrames = 0;
    if (this.challenge && waitedMs >= idleMs) {
      this.listener.fail(new Refusal('TooSlow', `The client read nothing for ${idleMs} ms.`));
    } else if (!this.challenge && waitedMs >= idleMs / 3) {
      this.challengedAtMs = nowMs;
      this.socket.ping((this.challenge = randomBytes(8)));
    }
  }

  private countControlFrame(): void {
    if (++this.controlFrames <= CONTROL_FRAMES_PER_SECOND) return;
    this.listener.fail(
      new Refusal('Flooding', `The limit is ${CONTROL_FRAMES_PER_SECOND} control frames a second.`),
    );
    this.socket.pause();
  }
}
