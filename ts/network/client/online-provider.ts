import type { Stream } from '../../simulation/emitter.js';
import type { PropertyPayloads } from '../../simulation/inputs/properties.js';
import { AbstractInputProvider, type GameBuild } from '../../simulation/runner/input-provider.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import type { Role, Welcome } from '../protocol/index.js';
import { noticeToFrame } from './frame-notice.js';
import type { RefusedInput } from './inputs/input-stream.js';
import { MatchClient } from './match-client.js';
import type { RelayConnection } from './relay-connection.js';

/** Drives a runner from a relay. What a frame plays, the log or deltas, is left to the two providers. */
export abstract class OnlineProvider extends AbstractInputProvider {
  readonly onInputRefused: Stream<RefusedInput>;
  /** @internal */
  readonly client: MatchClient;
  private lastFrameMs = Infinity;
  private hasBegun = false;

  constructor(readonly connection: RelayConnection) {
    super();
    this.client = new MatchClient(connection.session);
    this.onInputRefused = this.client.inputs.onRefused;
  }

  get playerSlot(): number {
    return this.client.welcome?.slot ?? -1;
  }

  /** @internal */
  override get currentProperties(): PropertyPayloads {
    return this.connection.session.lobbyClient.payloads;
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    this.prepare(runner);
    noticeToFrame(runner);
  }

  update(elapsedMs: number): void {
    this.runFrame(elapsedMs, Infinity);
  }

  /** Runs up to `ticks` of the ticks that are due. */
  step(ticks: number): void {
    this.runFrame(Math.max(0, this.connection.session.context.clock.now() - this.lastFrameMs), ticks);
  }

  override close(): void {
    // A provider that was refused a connection in use must not end it for the runner that has it.
    if (this.connection.session.isReadBy(this.client)) this.connection.close();
    super.close();
  }

  /** @internal Connects, and resolves once there is enough to build a world from. */
  protected join(
    { schema, config, rulesId, dataHashes, hasSetup }: GameBuild,
    role?: Role,
  ): Promise<Welcome> {
    const { gameVersion, maxEntities, shards } = config;
    const { client, connection } = this;
    client.inputSchemas.push(...schema.inputs);
    const build = { schemaHash: schema.hash, gameVersion, rulesId, dataHashes, maxEntities, shards };
    if (connection.state === 'idle') connection.session.lobbyClient.open(schema, connection.session.options);
    connection.session.open({ ...build, someData: role === 'replica' }, client, { role, hasSetup });
    return client.joined;
  }

  /** @internal The world has been built. */
  protected abstract prepare(runner: ECSRunner): void;

  /** @internal Runs the ticks that are due, at most `maxTicks`, and reads the player's inputs. */
  protected abstract play(elapsedMs: number, maxTicks: number): void;

  private runFrame(elapsedMs: number, maxTicks: number): void {
    const { session } = this.connection;
    // Being ready before the page's other players are seated could start the match without them.
    if (!this.hasBegun && this.client.guests.areSeated) {
      this.hasBegun = true;
      if (session.options.autoReady !== false) session.setReady(true);
    }
    this.lastFrameMs = session.context.clock.now();
    this.play(elapsedMs, maxTicks);
    // With no heartbeat from a game that a system has stopped, the relay lets go of what the player held.
    if (!this.simulation.failure) this.client.endFrame();
  }
}
