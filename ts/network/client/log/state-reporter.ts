import type { HashChannel } from '../../../simulation/hashing/hash-channel.js';
import type { ECSRunner } from '../../../simulation/runner/runner.js';
import type { Simulation } from '../../../simulation/rollback/simulation.js';
import type { Failure, RelayMessage, Transfer } from '../../protocol/index.js';
import { ConnectionError } from '../link/connection-error.js';
import type { MatchClient } from '../match-client.js';
import { CheckpointVoter } from './checkpoint-voter.js';
import { DesyncWitness } from './desync-witness.js';
import { LogSource } from './log-source.js';

/** A hidden tab trades its backlog for a checkpoint at this size, which bounds its memory. */
const MAX_BACKLOG_ENTRIES = 20_000;

/** What a client that simulates tells the relay about its state, and asks of it: hashes, votes, failures and reloads. */
export class StateReporter {
  readonly source: LogSource;
  readonly witness: DesyncWitness;
  /** The relay's newest checkpoint, and whether too few players stood for it. */
  checkpointTick = 0;
  unvouched = false;

  private readonly voter: CheckpointVoter;
  /** What has stopped the runner, until a state starts it again. */
  private failure?: Failure;
  private requestedCheckpointTick = 0;
  /** The tick that `setup` left here, and the one that the room began on. */
  private ownFirstTick?: number;
  private roomFirstTick?: number;

  constructor(
    private readonly client: MatchClient,
    private readonly hashes: HashChannel,
  ) {
    const source = (client.source = this.source = new LogSource(client, this));
    this.voter = new CheckpointVoter(client);
    this.witness = new DesyncWitness(client);
    hashes.carrier = (reports) =>
      !source.restart && client.send({ type: 'HashReport', syncId: source.syncId, hashes: reports });
  }

  /** Follows a runner whose `setup` has run. */
  watch({ Simulation: simulation, firstTick }: ECSRunner): void {
    this.ownFirstTick = firstTick;
    this.compareFirstTicks();
    simulation.onVerified.subscribe((tick) => {
      const interval = this.client.welcome?.hashIntervalTicks ?? 0;
      if (interval > 0 && tick % interval === 0) this.hashes.record(tick, simulation.hashAt(tick));
      this.voter.vote(simulation, tick, this.source.syncId);
    });
    simulation.onError.subscribe(({ tick, system, error }) =>
      this.client.send((this.failure = { type: 'Failure', tick, system, message: String(error) })),
    );
  }

  onMessage(message: RelayMessage): void {
    switch (message.type) {
      case 'Welcome':
        this.roomFirstTick = message.firstTick;
        this.requestedCheckpointTick = 0;
        return this.voter.onWelcome();
      case 'Start':
        this.roomFirstTick = message.firstTick;
        return this.compareFirstTicks();
      case 'Pong':
        this.checkpointTick = message.checkpointTick;
        this.unvouched = message.unvouched ?? false;
        if (this.source.log.untakenCount > MAX_BACKLOG_ENTRIES) this.requestReload();
        return;
      case 'HashVerdict':
        return this.hashes.settle(message, this.client.welcome?.slot ?? -1);
      case 'VoteCall':
        return this.voter.onCall(message.tick);
      case 'CheckpointRequest':
        return this.voter.upload(message);
    }
  }

  onTransfer(report: Transfer): void {
    this.witness.onTransfer(report);
  }

  onSynced(): void {
    this.voter.onSynced();
    // The last socket may have lost it, or led to another relay.
    if (this.failure && !this.source.restart) this.client.send(this.failure);
    this.compareFirstTicks();
  }

  /** Nothing computed from the state that was just replaced may reach the relay. */
  onStateReplaced(tick: number): void {
    this.failure = undefined;
    this.hashes.discardUnsent();
    this.voter.onStateReplaced(tick);
  }

  requestReload(): void {
    const { source, checkpointTick } = this;
    const heldThroughTick = Math.max(this.requestedCheckpointTick, source.restart?.tick ?? 0);
    if (source.syncing || checkpointTick <= heldThroughTick) return;
    if (this.client.send({ type: 'ReloadRequest' })) this.requestedCheckpointTick = checkpointTick;
  }

  endFrame(simulation: Simulation): void {
    if (!this.client.live || this.client.finalTick < Infinity) return;
    this.hashes.flush();
    this.voter.vote(simulation, simulation.verifiedTick, this.source.syncId);
  }

  /** A room that has not begun is waiting to hear ours. */
  private compareFirstTicks(): void {
    const { ownFirstTick: own, roomFirstTick: room, client } = this;
    if (own === undefined || own === room || this.source.hadState) return;
    if (room === undefined) return void client.send({ type: 'SetUp', firstTick: own });
    const message = `This client's setup leaves tick ${own}, but the match began on tick ${room}. Every client must restore the same snapshot.`;
    client.session.close(new ConnectionError('ConfigMismatch', message));
  }
}
