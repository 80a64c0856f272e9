import type { Socket, SocketListener, Transport } from '../../protocol/index.js';

type Listener = SocketListener & { onOpen(): void };

const ABNORMAL_CLOSE = 1006;

/** Node 20 has no `WebSocket`. Browser builds resolve `ws` to an empty stub, and never load it. */
async function loadWebSocket(): Promise<typeof WebSocket> {
  if (typeof WebSocket !== 'undefined') return WebSocket;
  return (await import('ws')).default as unknown as typeof WebSocket;
}

class WebSocketEnd implements Socket {
  private socket?: WebSocket;
  private closed = false;

  constructor(url: string, listener: Listener) {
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

function listenTo(socket: WebSocket, listener: Listener): WebSocket {
  // Node says why a socket failed; browsers keep that from the page.
  let failure = '';
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => listener.onOpen();
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) =>
    listener.onMessage(typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data));
  socket.onerror = (event) => (failure = (event as Partial<ErrorEvent>).message ?? '');
  socket.onclose = ({ code, reason }) => listener.onClose(code, reason || failure);
  return socket;
}

export const webSocketTransport: Transport = {
  connect: (url, listener) => new WebSocketEnd(url, listener),
};
