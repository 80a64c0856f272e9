import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import type { Lane, Socket } from '../../ts/network/protocol/index.js';
import type { LinkQuality } from '../../ts/tools/testing/network/direction.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';

interface Arrival {
  readonly bytes: Uint8Array;
  readonly atMs: number;
}

/** A link with a round trip of 40 ms, an open socket, and a record of what reaches either end. */
class Bench {
  readonly clock = new VirtualClock();
  readonly link: VirtualLink;
  readonly client: Socket;
  server!: Socket;
  readonly messages: Arrival[] = [];
  readonly datagrams = { up: [] as Arrival[], down: [] as Arrival[] };
  readonly closedLanes: string[] = [];

  constructor(quality: Partial<LinkQuality> = {}) {
    const ignore = (): void => undefined;
    this.link = new VirtualLink(
      this.clock,
      (_url, socket) => {
        this.server = socket;
        return { onMessage: this.recordIn(this.messages), onClose: ignore };
      },
      { roundTripMs: 40, jitterMs: 0, uplinkShare: 0.5, ...quality },
      new SeededRandom(7),
    );
    this.client = this.link.connect('', { onOpen: ignore, onMessage: ignore, onClose: ignore });
    this.clock.advance(5000);
  }

  openLane(): { up: Lane; down: Lane } {
    const up = this.client.openLane?.({
      signal: (text) => down.onSignal(text),
      onDatagram: this.recordIn(this.datagrams.down),
      onClose: () => this.closedLanes.push('client'),
    }) as Lane;
    const down = this.server.openLane?.({
      signal: (text) => up.onSignal(text),
      onDatagram: this.recordIn(this.datagrams.up),
      onClose: () => this.closedLanes.push('relay'),
    }) as Lane;
    this.clock.advance(1000);
    return { up, down };
  }

  /** Sends the time, sixty times a second. */
  stream(path: Lane | Socket, count: number): void {
    for (let sent = 0; sent < count; sent++) {
      path.send(new Uint8Array(Float64Array.of(this.clock.now()).buffer));
      this.clock.advance(1000 / 60);
    }
    this.clock.advance(4000);
  }

  private recordIn(arrivals: Arrival[]): (bytes: Uint8Array) => void {
    return (bytes) => arrivals.push({ bytes, atMs: this.clock.now() });
  }
}

const sentAt = ({ bytes }: Arrival): number => new Float64Array(bytes.buffer)[0];
const delayOf = (arrival: Arrival): number => arrival.atMs - sentAt(arrival);
const p99 = (values: number[]): number => values.sort((a, b) => a - b)[Math.floor(values.length * 0.99)];
const countOvertaken = (arrivals: Arrival[]): number =>
  arrivals.filter((arrival, index) => index > 0 && sentAt(arrival) < sentAt(arrivals[index - 1])).length;

function assertWithin(value: number, min: number, max: number): void {
  assert.ok(value >= min && value <= max, `${value} is not from ${min} to ${max}`);
}

describe('a virtual socket', () => {
  test('on a perfect link, takes only the delay, and has no lane', () => {
    const { client, server, clock, messages } = new Bench();
    client.send(new Uint8Array(5_000_000));
    clock.advance(20);
    assert.equal(messages.length, 1);
    assert.ok(!client.openLane && !server.openLane);
  });

  test('delivers a large message when its last byte arrives, and a small one behind it', () => {
    const { client, clock, messages } = new Bench({ uplinkKbps: 1000 });
    const startMs = clock.now();
    client.send(new Uint8Array(1_000_000));
    client.send(new Uint8Array(1));
    clock.advance(20_000);
    assert.equal(messages.length, 2);
    for (const { atMs } of messages) assertWithin(atMs - startMs, 8400, 9000);
  });

  test('shows as buffered only what the kernel has not taken', () => {
    const { client, clock, messages } = new Bench({ uplinkKbps: 100 });
    client.send(new Uint8Array(60_000));
    assert.equal(client.bufferedBytes, 0);
    client.send(new Uint8Array(60_000));
    assert.equal(client.bufferedBytes, 120_000 - 65_536);
    while (client.bufferedBytes > 0) clock.advance(100);
    clock.advance(3000);
    assert.equal(messages.length, 1, 'seconds of waiting are hidden in the kernel');
  });

  test('turns 5% loss into about the delay that real TCP gives, 128 ms at the 99th percentile', (t) => {
    const bench = new Bench({ loss: 0.05 });
    bench.stream(bench.client, 10_000);
    assert.equal(bench.messages.length, 10_000);
    assert.equal(countOvertaken(bench.messages), 0);
    t.diagnostic(`${p99(bench.messages.map(delayOf))} ms`);
    assertWithin(p99(bench.messages.map(delayOf)), 90, 170);
  });
});

describe('a virtual lane', () => {
  const lengthsOfGaps = (arrivals: Arrival[]): number[] =>
    arrivals
      .slice(1)
      .map((arrival, index) => Math.round((sentAt(arrival) - sentAt(arrivals[index])) * 0.06) - 1)
      .filter((lost) => lost > 0);

  for (const [lossBurstMs, least, most] of [
    [0, 1, 1.15],
    [100, 5, 8],
  ]) {
    test(`loses its share in bursts of ${lossBurstMs} ms, and delays none of the rest`, () => {
      const bench = new Bench({ lanes: true, loss: 0.05, lossBurstMs });
      bench.stream(bench.openLane().up, 40_000);
      const { up } = bench.datagrams;
      assertWithin(40_000 - up.length, 1700, 2300);
      assertWithin((40_000 - up.length) / lengthsOfGaps(up).length, least, most);
      assertWithin(p99(up.map(delayOf)), 19.9, 20.1);
    });
  }

  test('waits behind a bulk transfer on the socket, and drops what meets a full queue', () => {
    const bench = new Bench({ lanes: true, uplinkKbps: 1000 });
    const { up, down } = bench.openLane();
    bench.client.send(new Uint8Array(2_000_000));
    bench.stream(up, 600);
    bench.stream(down, 60);
    assertWithin(bench.datagrams.up.length, 400, 599);
    assertWithin(p99(bench.datagrams.up.map(delayOf)), 200, 275);
    assertWithin(p99(bench.datagrams.down.map(delayOf)), 19.9, 20.1);
  });

  test('repeats, reorders and damages only as told', () => {
    const play = (quality: Partial<LinkQuality>): Arrival[] => {
      const bench = new Bench({ lanes: true, jitterMs: 100, ...quality });
      bench.stream(bench.openLane().up, 1000);
      return bench.datagrams.up;
    };
    const texts = (arrivals: Arrival[]): string[] => arrivals.map(({ bytes }) => bytes.join());
    const clean = play({});
    assert.deepEqual([clean.length, countOvertaken(clean)], [1000, 0]);
    assertWithin(play({ duplication: 0.1 }).length, 1070, 1130);
    assertWithin(countOvertaken(play({ reordering: 0.1 })), 40, 130);
    const sent = new Set(texts(clean));
    assertWithin(texts(play({ damage: 0.1 })).filter((text) => !sent.has(text)).length, 70, 130);
  });

  test('can be blocked one way for a while', () => {
    const bench = new Bench({ lanes: true });
    const { up, down } = bench.openLane();
    bench.link.blockLanes('up', 6000);
    for (const lane of [down, up, up]) bench.stream(lane, 10);
    assert.deepEqual([bench.datagrams.down.length, bench.datagrams.up.length], [10, 10]);
    assert.deepEqual(bench.closedLanes, []);
  });

  test('fails at both ends when it is blocked for good, and so does the next', () => {
    const bench = new Bench({ lanes: true });
    bench.openLane();
    bench.link.blockLanes('down', Infinity);
    bench.stream(bench.openLane().up, 10);
    bench.clock.advance(30_000);
    assert.deepEqual(bench.closedLanes, ['client', 'relay', 'client', 'relay']);
    assert.equal(bench.datagrams.up.length, 0);
  });

  test('that breaks can be replaced, and refuses a datagram that is too large', () => {
    const bench = new Bench({ lanes: true });
    const first = bench.openLane();
    bench.link.breakLanes();
    bench.clock.advance(1);
    assert.deepEqual(bench.closedLanes, ['client', 'relay']);
    const second = bench.openLane();
    for (const lane of [first.up, second.up]) bench.stream(lane, 10);
    assert.equal(bench.datagrams.up.length, 10);
    assert.throws(() => second.up.send(new Uint8Array(1201)), /at most 1200 bytes/);
  });
});
