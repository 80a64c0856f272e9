import type { Simulation } from '../../core/index.js';
import { checkpointDigest, chunksOf, type ClientMessage, pack } from '../../protocol/index.js';

interface Ballot {
  readonly tick: number;
  readonly state: Uint8Array;
  readonly digest: string;
}

/** Exports the verified ticks that the relay calls a vote on, and uploads one if asked. */
export class CheckpointVoter {
  private calledTick?: number;
  private ballot?: Ballot;

  constructor(private readonly send: (message: ClientMessage) => void) {}

  onCall(tick: number): void {
    this.calledTick = tick;
  }

  /** Call on each verified tick, and once a frame for a call that came late or again. */
  vote(simulation: Simulation, verifiedTick: number, syncId: number): void {
    const tick = this.calledTick;
    if (tick === undefined || tick > verifiedTick) return;
    this.calledTick = undefined;
    if (tick === verifiedTick && this.ballot?.tick !== tick) {
      const state = simulation.exportState(tick);
      this.ballot = { tick, state, digest: checkpointDigest(state) };
    }
    if (this.ballot?.tick === tick) this.send({ type: 'Vote', syncId, tick, digest: this.ballot.digest });
  }

  upload(tick: number): void {
    if (this.ballot?.tick !== tick) return;
    for (const chunk of chunksOf(pack('state', tick, this.ballot.state))) this.send(chunk);
  }

  /** The state behind the last vote was found wrong. */
  retract(): void {
    this.ballot = undefined;
  }
}
