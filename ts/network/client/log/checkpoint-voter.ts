import type { Simulation } from '../../../simulation/rollback/simulation.js';
import { checkpointDigest, type CheckpointRequest, pack, type Transfer } from '../../protocol/index.js';
import type { MatchClient } from '../match-client.js';

interface Ballot {
  readonly tick: number;
  readonly state: Uint8Array;
  readonly digest: string;
  packed?: Transfer;
}

/** Exports the verified ticks that the relay calls a vote on, and uploads one if asked. */
export class CheckpointVoter {
  private calledTick = -1;
  /** A call is answered once for each sync, however often datagrams repeat it. */
  private answered = false;
  private ballot?: Ballot;

  constructor(private readonly client: MatchClient) {}

  onCall(tick: number): void {
    if (tick <= this.calledTick) return;
    this.calledTick = tick;
    this.answered = false;
  }

  /** Another relay may call a vote on an earlier tick. */
  onWelcome(): void {
    this.calledTick = -1;
  }

  onSynced(): void {
    this.answered = false;
  }

  /** Call on each verified tick, and once a frame for a call that came late or again. */
  vote(simulation: Simulation, verifiedTick: number, syncId: number): void {
    const tick = this.calledTick;
    if (this.answered || tick > verifiedTick) return;
    if (tick === verifiedTick && this.ballot?.tick !== tick) {
      const state = simulation.exportState(tick);
      this.ballot = { tick, state, digest: checkpointDigest(state) };
    }
    const { ballot } = this;
    this.answered =
      ballot?.tick !== tick || this.client.send({ type: 'Vote', syncId, tick, digest: ballot.digest });
  }

  upload({ tick, heldBytes }: CheckpointRequest): void {
    const { ballot } = this;
    if (ballot?.tick === tick)
      this.client.upload((ballot.packed ??= pack('state', tick, ballot.state)), heldBytes);
  }

  /** The state behind the last vote is gone. The one in its place needs no vote. */
  onStateReplaced(tick: number): void {
    this.ballot = undefined;
    this.answered = tick >= this.calledTick;
  }
}
