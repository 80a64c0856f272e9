import { RetickError } from '../../../../bindings/errors.js';
import { Emitter } from '../../../simulation/emitter.js';
import type { ECSRunner } from '../../../simulation/runner/runner.js';
import { gatherEvidence } from '../../desync/evidence.js';
import { StateTrail } from '../../desync/state-trail.js';
import {
  type DesyncMessage,
  type EvidenceRequest,
  packDesyncMessage,
  unpackDesyncMessage,
} from '../../protocol/desync-messages.js';
import type { Transfer } from '../../protocol/index.js';
import type { MatchClient } from '../match-client.js';

interface Download {
  readonly file: Promise<Uint8Array | undefined>;
  readonly settle: (outcome: Uint8Array | undefined | Error) => void;
}

/** A client's part in desync reports: it remembers its ticks, answers the relay, and fetches the result. */
export class DesyncWitness {
  /** The first differing tick of each report that the relay has finished. */
  readonly onReport = new Emitter<number>();
  /** Evidence is being gathered, which takes real time even under a virtual clock. */
  readonly onGathering = new Emitter<Promise<void>>();
  private runner: ECSRunner | undefined;
  private trail = new StateTrail();
  /** The trail as it was when the relay asked, out of reach of the repair. */
  private setAside: StateTrail | undefined;
  private download: Download | undefined;
  /** The relay's answer, which it gives once for each connection and report. */
  private fetched: { readonly file: Uint8Array | undefined } | undefined;

  constructor(private readonly client: MatchClient) {
    client.onLinkLost.subscribe(() => this.onInterrupted());
  }

  /** Without this, the client has nothing to tell, but can still fetch reports. */
  watch(runner: ECSRunner): void {
    const simulation = runner.Simulation;
    const restart = (tick: number): void => {
      this.trail.clear();
      this.trail.record(simulation, tick);
    };
    this.runner = runner;
    restart(simulation.verifiedTick);
    simulation.onStateLoaded.subscribe(restart);
    simulation.onVerified.subscribe((tick) => this.trail.record(simulation, tick));
  }

  fetchReport(): Promise<Uint8Array | undefined> {
    if (this.fetched) return Promise.resolve(this.fetched.file);
    if (this.download) return this.download.file;
    if (!this.client.send({ type: 'Extension', channel: 'desync', data: new Uint8Array(0) })) {
      return Promise.reject(notConnected());
    }
    let settle: Download['settle'] = () => undefined;
    const file = new Promise<Uint8Array | undefined>((resolve, reject) => {
      settle = (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome));
    });
    this.download = { file, settle };
    return file;
  }

  onTransfer(transfer: Transfer): void {
    this.handle(transfer.tick, unpackDesyncMessage(transfer));
  }

  private onInterrupted(): void {
    this.setAside = undefined;
    if (!this.fetched?.file) this.fetched = undefined;
    this.endDownload(notConnected());
  }

  private handle(mismatchTick: number, message: DesyncMessage): void {
    if (message.type === 'TrailRequest') {
      this.listTrail(mismatchTick);
    } else if (message.type === 'EvidenceRequest') {
      this.onGathering.emit(this.giveEvidence(mismatchTick, message));
    } else if (message.type === 'ReportNotice') {
      this.fetched = this.setAside = undefined;
      this.onReport.emit(message.tick);
    } else if (message.type === 'ReportFile') {
      this.fetched = { file: message.file.length > 0 ? message.file : undefined };
      this.endDownload(this.fetched.file);
    }
  }

  private listTrail(mismatchTick: number): void {
    const trail = (this.setAside = this.trail);
    this.trail = new StateTrail();
    const ticks = trail.ticks();
    this.reply(mismatchTick, {
      type: 'Trail',
      platform: describePlatform(),
      firstTick: trail.firstTick,
      hashes: ticks.map((tick) => trail.hashAt(tick) as string),
      keptTicks: ticks.filter((tick) => trail.stateAt(tick)),
    });
  }

  private async giveEvidence(mismatchTick: number, request: EvidenceRequest): Promise<void> {
    const { runner, setAside } = this;
    this.setAside = undefined;
    if (runner && setAside) this.reply(mismatchTick, await gatherEvidence(runner, setAside, request));
  }

  private reply(mismatchTick: number, message: DesyncMessage): void {
    this.client.upload(packDesyncMessage(mismatchTick, message));
  }

  private endDownload(outcome: Uint8Array | undefined | Error): void {
    this.download?.settle(outcome);
    this.download = undefined;
  }
}

function notConnected(): RetickError {
  return new RetickError('NotConnected', 'A desync report can be fetched only while the relay is connected.');
}

function describePlatform(): string {
  const { navigator, process } = globalThis as {
    navigator?: { userAgent: string };
    process?: { version: string; arch: string };
  };
  return process?.version ? `Node ${process.version}, ${process.arch}` : (navigator?.userAgent ?? 'unknown');
}
