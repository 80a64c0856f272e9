import type {
  Lane,
  LaneListener,
  Socket,
  SocketListener,
  Transport,
} from '../../ts/network/protocol/index.js';

/** The parts of one client that the world calls. */
export interface Callees {
  socket: SocketListener & { onOpen(): void };
  lane: LaneListener;
  frame(): void;
}

type Call = (callees: Callees) => void;

/** All that happens to one client in a match, so that it can happen again with nobody else in the process. */
export class Tape {
  readonly calls: { readonly atMs: number; readonly call: Call }[] = [];

  constructor(
    private readonly now: () => number,
    private readonly callees: Callees,
  ) {}

  record(call: Call): void {
    this.calls.push({ atMs: this.now(), call });
    call(this.callees);
  }

  /** A transport that notes what `real` delivers. */
  tap(real: Transport): Transport {
    const connect: Transport['connect'] = (url, listener) => {
      this.callees.socket = listener;
      const socket = real.connect(url, {
        onOpen: () => this.record((to) => to.socket.onOpen()),
        onMessage: (bytes) => this.record((to) => to.socket.onMessage(bytes)),
        onClose: (code, reason) => this.record((to) => to.socket.onClose(code, reason)),
      });
      const openLane = socket.openLane?.bind(socket) as (listener: LaneListener) => Lane;
      socket.openLane = (laneListener) => {
        this.callees.lane = laneListener;
        return openLane({
          signal: (text) => this.record((to) => to.lane.signal(text)),
          onDatagram: (bytes) => this.record((to) => to.lane.onDatagram(bytes)),
          onClose: () => this.record((to) => to.lane.onClose()),
        });
      };
      return socket;
    };
    return { connect };
  }
}

/** A transport that sends nothing, and only notes whom a tape is to call. */
export function deadEnd(callees: Callees): Transport {
  const ignore = (): void => {};
  const openLane = (listener: LaneListener): Lane => {
    callees.lane = listener;
    return { onSignal: ignore, send: ignore, close: ignore };
  };
  return {
    connect(_url, listener): Socket {
      callees.socket = listener;
      return { bufferedBytes: 0, send: ignore, close: ignore, openLane };
    },
  };
}
