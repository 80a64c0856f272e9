import type { Socket, SocketListener, Transport } from '../../protocol/index.js';
import { WebRtcLane } from './webrtc-lane.js';

type Listener = SocketListener & { onOpen(): void };

const ABNORMAL_CLOSE = 1006;

/** Node 20 has no `WebSocket`. Browser builds resolve `ws` to an empty stub, and never load it. */
async function loadWebSocket(): Promise<typeof WebSocket> {
  if (typeof WebSocket !== 'undefined') return WebSocket;
  return (await import('ws')).default as unknown as typeof WebSocket;
}

class WebSocketEnd implements Socket {
  readonly openLane: Socket['openLane'];
  private socket?: WebSocket;
  private closed = false;

  constructor(url: string, listener: Listener) {
    if (typeof RTCPeerConnection !== 'undefined')
      this.openLane = (laneListener) => new WebRtcLane(hostOf(this.socket?.url ?? url), laneListener);
    loadWebSocket()
      .then((WebSocketClass) => {
        if (this.closed) listener.onClose(ABNORMAL_CLOSE, '');
        else this.socket = listenTo(new WebSocketClass(url), listener);
      })
      .catch((error: unknown) => listener.onClose(ABNORMAL_CLOSE, String(error)));
  }

  get bufferedBytes(): number {
    return this.socket?.bufferedAmount ?? 0;
  }

  send(bytes: Uint8Array): void {
    if (this.socket && this.socket.readyState === this.socket.OPEN) {
      this.socket.send(bytes as Uint8Array<ArrayBuffer>);
    }
  }

  close(code: number, reason: string): void {
    this.closed = true;
    this.socket?.close(code, reason);
  }
}

function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, '');
}

function listenTo(socket: WebSocket, listener: Listener): WebSocket {
  const end = (code: number, reason: string): void => {
    socket.onclose = null;
    socket.onerror = () => undefined;
    listener.onClose(code, reason);
  };
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => listener.onOpen();
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) =>
    listener.onMessage(typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data));
  // Every error is fatal, and Node 22 follows a failed attempt's with no `close`. Browsers keep the cause from the page.
  socket.onerror = (event) => end(ABNORMAL_CLOSE, (event as Partial<ErrorEvent>).message ?? '');
  socket.onclose = ({ code, reason }) => end(code, reason);
  return socket;
}

export const webSocketTransport: Transport = {
  connect: (url, listener) => new WebSocketEnd(url, listener),
};
