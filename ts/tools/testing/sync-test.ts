import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import {
  AbstractInputProvider,
  Control,
  type DrainInputs,
  ECSRunner,
  type GameModule,
  type Replay,
  ReplayInputProvider,
  SERVER_SLOT,
  type Simulation,
} from '../../index.js';
import { gameOf } from '../../simulation/runner/options.js';
import type { PlayerScript } from './match/match-options.js';
import { rollInputs, rollValues } from './match/random-inputs.js';
import { SeededRandom } from './network/seeded-random.js';

export interface SyncTestOptions {
  readonly game: GameModule;
  /** Default: 600, or all of a replay. */
  readonly ticks?: number;
  /** How many ticks each rollback goes back. Default 8. */
  readonly depth?: number;
  /** They all join on tick 1. Default 2. */
  readonly players?: number;
  /** A whole number that seeds the inputs, and the game unless its config has a seed. Default 1. */
  readonly seed?: number;
  /** Default: random values for every input that the schema lets a player send. */
  readonly inputs?: PlayerScript;
  /** Plays a recorded match, in place of `players`, `seed` and `inputs`. */
  readonly replay?: Replay | Uint8Array | ArrayBuffer;
  /** Runs after every tick, as the game's drawing code would. A write to the state from here is a failure. */
  readonly view?: (runner: ECSRunner) => void;
}

const SYNC_TEST_KEYS: KeysOf<SyncTestOptions> = {
  game: true,
  ticks: true,
  depth: true,
  players: true,
  seed: true,
  inputs: true,
  replay: true,
  view: true,
};

export interface SyncTestResult {
  readonly ticks: number;
  readonly resimulatedTicks: number;
  /** Of the last tick. */
  readonly hash: string;
}

/**
 * Plays a game alone, rolling back and running again after every tick. Rejects with a `DeterminismError` that
 * names the first tick, system, entity and field to come out differently.
 */
export async function syncTest(options: SyncTestOptions): Promise<SyncTestResult> {
  checkOptionKeys('syncTest', options, SYNC_TEST_KEYS);
  const { game, replay, depth, view, seed = 1, ticks = replay ? Number.MAX_SAFE_INTEGER : 600 } = options;
  if (!Array.isArray((game as GameModule | undefined)?.systems))
    refuse('`game` must have `schema` and `systems`');
  if (!Number.isInteger(ticks) || ticks < 1) refuse(`ticks must be a whole number above 0, not ${ticks}`);
  if (!Number.isInteger(seed)) refuse(`seed must be a whole number, not ${seed}`);

  const playback = replay && new ReplayInputProvider(replay);
  const runner = await ECSRunner.create({
    ...gameOf(game),
    config: { ...game.config, seed: game.config?.seed ?? seed },
    inputProvider: playback ?? new ScriptedPlayers(options, new SeededRandom(seed)),
    syncTest: { depth },
  });
  try {
    const simulation = runner.Simulation;
    let played = 0;
    for (; played < ticks && !playback?.ended; played++) {
      if (played > 0) view?.(runner);
      runner.step(1);
    }
    const { resimulatedTicks } = simulation.stats;
    return { ticks: played, resimulatedTicks, hash: simulation.hashAt(simulation.tick) };
  } finally {
    runner.dispose();
  }
}

function refuse(problem: string): never {
  throw new RetickError('BadValue', `syncTest: ${problem}.`);
}

/** Several players on one machine, joined as a relay without hooks would join them. */
class ScriptedPlayers extends AbstractInputProvider {
  readonly playerSlot = 0;
  private players: ((tick: number) => void)[] = [];
  private seq = 0;

  constructor(
    private readonly options: SyncTestOptions,
    private readonly random: SeededRandom,
  ) {
    super();
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    const { maxPlayers } = runner.config;
    const { players = Math.min(2, maxPlayers) } = this.options;
    if (!Number.isInteger(players) || players < 0 || players > maxPlayers) {
      refuse(`players must be from 0 to maxPlayers (${maxPlayers}), not ${players}`);
    }
    this.players = Array.from({ length: players }, (_, slot) => this.join(runner, slot));
  }

  update(): void {
    // It has no clock.
  }

  step(ticks: number): void {
    const { simulation } = this;
    for (let done = 0; done < ticks; done++) {
      for (const play of this.players) play(simulation.tick + 1);
      simulation.seal(simulation.tick + 1);
      simulation.advance();
    }
  }

  private join(runner: ECSRunner, slot: number): (tick: number) => void {
    const { simulation } = this;
    const { codec } = simulation;
    const { schema, config } = runner;
    const random = this.random.fork();
    this.log(slot, Control.Join, new Uint8Array(0));
    const joined = schema.inputs.findIndex(({ name, from }) => name === 'PlayerJoined' && from === 'server');
    if (joined >= 0)
      this.log(SERVER_SLOT, joined, codec.encodeDeclared(joined, { slot, playerId: random.bytes(16) }));

    for (const [type, input] of schema.inputs.entries()) {
      if (input.properties === 'player')
        this.log(SERVER_SLOT, type, codec.encode(type, { ...rollValues(input, random), slot }));
      if (input.properties === 'room' && slot === 0)
        this.log(SERVER_SLOT, type, codec.encode(type, rollValues(input, random)));
    }

    const { inputs } = this.options;
    if (!inputs) {
      return () =>
        rollInputs(schema, config.fps, random, (input, data) => {
          const type = schema.inputs.indexOf(input);
          this.log(slot, type, codec.encode(type, data));
        });
    }
    const drain: DrainInputs = (tick, addRPC) =>
      inputs(tick, addRPC, { index: slot, slot, runner, random: random.float });
    return (tick) => {
      runner.drainInputs = drain;
      simulation.drainInputs(tick, (type, payload) => this.log(slot, type, payload));
    };
  }

  private log(slot: number, type: number, payload: Uint8Array): void {
    this.simulation.addInput({ tick: this.simulation.tick + 1, slot, type, seq: ++this.seq, payload });
  }
}
