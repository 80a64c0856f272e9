/** Room and client logic reach time and the network only through these, so a match can run on virtual time. */

export interface Timer {
  cancel(): void;
}

export interface Clock {
  /** Milliseconds from any origin. Never decreases. */
  now(): number;
  /** Calls `callback` once, after about `delayMs` and never before this call returns. */
  schedule(callback: () => void, delayMs: number): Timer;
}

/** One end of an ordered, reliable stream of binary messages. Neither method calls a listener before it returns. */
export interface Socket {
  /** Bytes passed to `send` that the network has not taken yet. */
  readonly bufferedBytes: number;
  /** The socket may keep `bytes`, so the caller must not change them. Does nothing once closed. */
  send(bytes: Uint8Array): void;
  /** Closes after what was already sent. `code` and `reason` are those of a WebSocket close frame. */
  close(code: number, reason: string): void;
  /** Starts one end of a lane beside this socket, if it can have one. The client's end speaks first. */
  openLane?(listener: LaneListener): Lane;
}

/** One end of a path for datagrams, which may be lost, repeated or overtaken. No method calls the listener at once. */
export interface Lane {
  /** Takes what the other end has passed to `signal`, which a relay must not trust. */
  onSignal(text: string): void;
  /** At most 1,200 bytes, which the lane may keep. Dropped if the lane is not open, or is backed up. */
  send(bytes: Uint8Array): void;
  /** The listener hears no more. */
  close(): void;
}

export interface LaneListener {
  /** Has the socket carry text to the other end, in order, for setting the lane up: up to 8 KiB, 64 times a lane. */
  signal(text: string): void;
  /** The listener may keep `bytes`. */
  onDatagram(bytes: Uint8Array): void;
  /** The lane could not open, or has failed for good. The client may start another. */
  onClose(): void;
}

export interface SocketListener {
  /** The listener may keep `bytes` but must not change them: one bundle is shared by a whole room. */
  onMessage(bytes: Uint8Array): void;
  /** The last call, also when the socket never opened. */
  onClose(code: number, reason: string): void;
}

/** How a client reaches a relay. Nothing may be sent before `onOpen`. */
export interface Transport {
  connect(url: string, listener: SocketListener & { onOpen(): void }): Socket;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  schedule(callback, delayMs) {
    // Timers drop the fraction, and waking early would cost a second wait.
    const handle = setTimeout(callback, Math.ceil(delayMs));
    return {
      cancel() {
        clearTimeout(handle);
      },
    };
  },
};
