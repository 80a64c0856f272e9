import {
  type Datagram,
  DatagramChannel,
  type Lane,
  type LaneSignal,
  MIN_LANE_GAP_MS,
  type Socket,
  type Timer,
} from '../../protocol/index.js';
import { addedDelayMs, isLost, type SocketContext } from './socket-context.js';

/** Play leaves a lane that has been silent for this long, or for two and a half ticks if they are longer. */
const PATIENCE_MS = 150;
const PATIENCE_TICKS = 2.5;
const MAX_RETRY_MS = 300_000;

export interface DatagramOwner {
  signal(message: LaneSignal): void;
  onDatagram(open: () => Datagram | undefined): void;
}

/** A client's end of the lane beside one socket. It counts as working for as long as datagrams keep coming. */
export class DatagramPath {
  private lane: Lane | undefined;
  private laneNumber = 0;
  private channel = new DatagramChannel();
  private worksUntilMs = -Infinity;
  private retryMs = MIN_LANE_GAP_MS;
  private retry: Timer | undefined;
  private readonly patienceMs: number;

  constructor(
    private readonly context: SocketContext,
    private readonly socket: Socket,
    private readonly owner: DatagramOwner,
    fps: number,
  ) {
    this.patienceMs = Math.max(PATIENCE_MS, (PATIENCE_TICKS * 1000) / fps);
    this.open();
  }

  get works(): boolean {
    return this.lane !== undefined && this.context.clock.now() < this.worksUntilMs;
  }

  get loss(): number {
    return this.channel.loss;
  }

  /** A datagram has come. With `answerMs`, the next is not due before one of ours has had that long to be answered. */
  trust(answerMs = 0): void {
    this.retryMs = MIN_LANE_GAP_MS;
    this.worksUntilMs = Math.max(this.worksUntilMs, this.context.clock.now() + this.patienceMs + answerMs);
  }

  /** The relay has left the lane, as it does when ours no longer reach it. Waiting for silence would cost a held key. */
  distrust(): void {
    this.worksUntilMs = -Infinity;
  }

  onSignal({ lane, text }: LaneSignal): void {
    if (lane === this.laneNumber) this.lane?.onSignal(text);
  }

  send(datagram: Datagram): boolean {
    const { lane, context } = this;
    const bytes = lane && this.channel.seal(datagram);
    if (!bytes) return false;
    context.traffic.messagesSent++;
    context.traffic.bytesSent += bytes.length;
    this.impair(lane, () => lane.send(bytes));
    return true;
  }

  close(): void {
    this.retry?.cancel();
    this.lane?.close();
    this.lane = undefined;
  }

  private open(): void {
    const { context, owner } = this;
    const number = ++this.laneNumber;
    const channel = (this.channel = new DatagramChannel());
    const lane = (this.lane = this.socket.openLane?.({
      signal: (text) => owner.signal({ type: 'LaneSignal', lane: number, text }),
      onDatagram: (bytes) =>
        this.impair(lane, () => {
          context.traffic.messagesReceived++;
          context.traffic.bytesReceived += bytes.length;
          owner.onDatagram(() => channel.open(bytes));
        }),
      onClose: () => {
        this.close();
        this.retry = context.clock.schedule(() => this.open(), this.retryMs);
        this.retryMs = Math.min(2 * this.retryMs, MAX_RETRY_MS);
      },
    }));
  }

  private impair(lane: Lane | undefined, pass: () => void): void {
    if (isLost(this.context)) return;
    const delayMs = addedDelayMs(this.context);
    if (delayMs === 0) pass();
    else this.context.clock.schedule(() => void (lane === this.lane && pass()), delayMs);
  }
}
