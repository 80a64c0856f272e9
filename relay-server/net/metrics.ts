import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { RelayCore } from '../core/relay-core.js';
import type { Counters } from '../room/environment.js';

const TOTALS: Record<Exclude<keyof Counters, 'closes'>, string> = {
  ticksSealed: 'Ticks sealed, over all rooms',
  inputsAccepted: 'Inputs added to a log',
  inputsMoved: 'Inputs that landed later than they asked',
  inputsRefused: 'Inputs refused',
  messagesReceived: 'Messages from clients',
  messagesSent: 'Messages to clients',
  bytesReceived: 'Payload bytes from clients',
  bytesSent: 'Payload bytes to clients',
  datagramsReceived: 'Datagrams from clients',
  datagramsSent: 'Datagrams to clients',
  datagramsLost: 'Datagrams from clients that never came, or came damaged or too late',
  divergences: "Verdicts in which a player's state differed",
  repairs: 'Clients sent the agreed state in place of their own',
  checkpoints: 'Checkpoints agreed and stored',
  hookErrors: 'Hooks that threw or rejected',
  matchesMade: 'Rooms made by queues',
  handOvers: 'Rooms handed to another relay',
  takeOvers: 'Rooms taken over from a dead relay',
};

const LATENESS_BUCKETS_SECONDS = [0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.25, 1];

/** A relay's figures for Prometheus. All but the lateness are read when scraped, and cost nothing otherwise. */
export class Metrics {
  readonly registry = new Registry();
  private readonly lateness = new Histogram({
    name: 'retick_seal_lateness_seconds',
    help: 'How long after its time a tick was sealed',
    buckets: LATENESS_BUCKETS_SECONDS,
    registers: [this.registry],
  });

  readonly onSealed = (latenessMs: number): void => this.lateness.observe(latenessMs / 1000);

  watch(core: RelayCore): void {
    const { counters } = core.env;
    for (const [key, help] of Object.entries(TOTALS) as [keyof typeof TOTALS, string][]) {
      const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
      this.total(`retick_${name}_total`, help, [], (counter) => counter.inc(counters[key]));
    }
    this.total('retick_closes_total', 'Connections that the relay closed', ['reason'], (counter) => {
      for (const [reason, count] of counters.closes) counter.inc({ reason }, count);
    });
    this.total('process_cpu_seconds_total', 'User and system CPU time', [], (counter) => {
      const { user, system } = process.cpuUsage();
      counter.inc((user + system) / 1e6);
    });
    this.gauge('process_resident_memory_bytes', 'Resident memory', () => process.memoryUsage.rss());
    this.gauge('retick_rooms', 'Open rooms', () => core.rooms.size);
    this.gauge('retick_connections', 'Open connections', () => core.status.connections);
    this.gauge(
      'retick_connections_on_datagrams',
      'Connections whose play is on datagrams',
      () => core.status.onDatagrams,
    );
    this.gauge('retick_queued', 'Clients waiting for a match', () => core.status.queued);
    this.gauge('retick_draining', '1 while draining', () => Number(core.status.draining));
    this.gauge('retick_directory_up', '1 while the directory answers', () =>
      Number(core.status.directoryReachable),
    );
  }

  private total(name: string, help: string, labelNames: string[], fill: (counter: Counter) => void): void {
    new Counter({
      name,
      help,
      labelNames,
      registers: [this.registry],
      collect() {
        this.reset();
        fill(this);
      },
    });
  }

  private gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      name,
      help,
      registers: [this.registry],
      collect() {
        this.set(read());
      },
    });
  }
}
