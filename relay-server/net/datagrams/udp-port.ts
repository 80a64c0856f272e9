import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import type { DataChannel, PeerConnection } from 'node-datachannel';
import { CHANNEL, MAX_CHANNEL_MESSAGE_BYTES } from '../../../ts/network/protocol/webrtc.js';
import { SettingsError } from '../../settings.js';
import { messageOf } from '../../support/logger.js';
import type { Binding } from './addresses.js';

type Library = typeof import('node-datachannel');

/** Not a literal in `import`, so that a bundler leaves the package and its binary to be found at run time. */
const PACKAGE = 'node-datachannel';
/** For each lane. The library's own are 1 MiB, in which datagrams would wait until they were of no use. */
const SCTP_BUFFERS = { sendBufferSize: 16 * 1024, recvBufferSize: 64 * 1024 };
const RELEASE = { pollMs: 5, timeoutMs: 2000 };

/** A peer or channel whose end nobody listens for keeps the process alive. */
export const ignore = (): void => undefined;

/** The one UDP port that all of a relay's WebRTC peers share, held from the start so that nothing else takes it. */
export class UdpPort {
  /** A peer that never connects. The library's listener would do, but one that has an address cannot be stopped. */
  private readonly holder: PeerConnection;
  private readonly holderChannel: DataChannel;

  private constructor(
    private readonly library: Library,
    readonly binding: Binding,
  ) {
    this.holder = this.createPeer([]);
    this.holder.onStateChange(ignore);
    try {
      // Its first channel makes a peer bind.
      this.holderChannel = this.holder.createDataChannel('', CHANNEL);
      this.holderChannel.onClosed(ignore);
    } catch (error) {
      this.holder.close();
      throw error;
    }
  }

  /** Rejects with a `SettingsError` that says what to do. */
  static async open({ host, port }: Binding): Promise<UdpPort> {
    const library = await loadLibrary();
    try {
      // The library cannot pick a port, and tells why it could not bind one only to standard output.
      return new UdpPort(library, { host, port: await tryBinding({ host, port }) });
    } catch (error) {
      throw new SettingsError(
        `UDP port ${port} on ${host} cannot be used for datagrams (${messageOf(error)}). ` +
          'Choose another with datagrams.port or --datagram-port.',
      );
    }
  }

  createPeer(stunUrls: string[]): PeerConnection {
    const { host, port } = this.binding;
    return new this.library.PeerConnection('', {
      iceServers: stunUrls,
      bindAddress: bindAddressOf(host),
      enableIceUdpMux: true,
      portRangeBegin: port,
      portRangeEnd: port,
      maxMessageSize: MAX_CHANNEL_MESSAGE_BYTES,
    });
  }

  /** For when the peers are closed. The library lets go of them on threads of its own, and does not say when. */
  async close(): Promise<void> {
    this.holderChannel.close();
    this.holder.close();
    const deadlineMs = performance.now() + RELEASE.timeoutMs;
    while (!(await tryBinding(this.binding).catch(() => 0)) && performance.now() < deadlineMs)
      await setTimeout(RELEASE.pollMs);
  }
}

async function loadLibrary(): Promise<Library> {
  // Its classes belong to the first thread that loads it, and crash the process in any other.
  if (!isMainThread) throw new SettingsError('Datagrams need the relay on the main thread of its process.');
  try {
    const library = (await import(/* webpackIgnore: true */ /* @vite-ignore */ PACKAGE)) as Library;
    library.setSctpSettings(SCTP_BUFFERS);
    return library;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    const cause = isMissing ? '' : `, which failed to load (${messageOf(error).split('\n')[0]})`;
    throw new SettingsError(`Datagrams need the ${PACKAGE} package${cause}. Run: npm install ${PACKAGE}`);
  }
}

/** With no address, the library takes both families, or IPv4 alone on a machine without IPv6. */
function bindAddressOf(host: string): string | undefined {
  return host === '::' ? undefined : host;
}

/** Resolves to the port, free again. */
async function tryBinding({ host, port }: Binding): Promise<number> {
  const address = bindAddressOf(host) ?? '0.0.0.0';
  const socket = createSocket(isIP(address) === 6 ? 'udp6' : 'udp4');
  try {
    await once(socket.bind({ address, port, exclusive: true }), 'listening');
    return socket.address().port;
  } finally {
    await once(socket.close(), 'close');
  }
}
