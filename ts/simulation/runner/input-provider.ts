import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { ConfigOptions, ECSConfig } from '../config.js';
import type { DataHash } from '../data/game-data.js';
import { HashChannel } from '../hashing/hash-channel.js';
import type { ECSRunner } from './runner.js';
import type { Simulation } from '../rollback/simulation.js';
import type { AddRPC, InputClass, RPC } from '../inputs/input.js';
import type { PropertyPayloads } from '../inputs/properties.js';
import type { RPCReader } from '../inputs/rpc-reader.js';

/** What a provider is told before the world is built. */
export interface GameBuild {
  readonly schema: Schema;
  readonly config: ECSConfig;
  /** Names the code of the rules, if the tool that built them did. */
  readonly rulesId?: string;
  /** @internal */
  readonly dataHashes?: readonly DataHash[];
  /** @internal Without one, the match is sure to begin on tick 0. */
  readonly hasSetup?: boolean;
}

/** What a provider learns before the world is built. */
export interface MatchStart {
  /** Settings that win over the game's own. */
  readonly config?: ConfigOptions;
  /** A state to load after setup. */
  readonly state?: Uint8Array;
  /** @internal The tick on which a recorded match began. */
  readonly firstTick?: number;
  /** @internal Encoded items that take the place of the game's. */
  readonly roomData?: Uint8Array;
}

export interface LocalPlayerOptions {
  /** The player's own join ticket, or a function that fetches one. It means nothing offline. */
  readonly ticket?: string | (() => string | Promise<string>);
  /** Values for the schema's player properties. */
  readonly properties?: object;
}

/** A further player on this machine. */
export interface LocalPlayer {
  /** Online it is -1 while the player has no seat, and can change after an outage longer than the grace period. */
  readonly slot: number;
  /** Gives the first slot, or rejects with `error`. */
  readonly seated: Promise<number>;
  /** Online, why the player was refused or is no longer in the room: a `ConnectionError`. */
  readonly error: (Error & { readonly reason: string }) | undefined;
  /** From `drainInputs`, the input goes with that tick's. From anywhere else, with the next's. */
  readonly addRPC: AddRPC;
  /** Gives up the slot. Inputs that are waiting, or sent later, are dropped. */
  leave(): void;
}

export function checkPlayerOptions(options: LocalPlayerOptions): void {
  checkOptionKeys('addPlayer', options, { ticket: true, properties: true });
  if (!['undefined', 'string', 'function'].includes(typeof options.ticket))
    throw new RetickError('BadValue', "A player's ticket must be a string, or a function that gives one.");
}

/** Where a runner's inputs come from, and what decides when its ticks run. Systems ask for this class. */
export abstract class AbstractInputProvider {
  /** The local player's slot, or -1 if there is none. It differs between clients, so systems must not read it. */
  abstract readonly playerSlot: number;
  protected simulation!: Simulation;
  /** @internal */
  reader: RPCReader | undefined = undefined;
  /** @internal Stays empty offline. */
  readonly hashChannel = new HashChannel();

  /** @internal Those that it knows of apart from the log, which a late joiner has only the end of. */
  get currentProperties(): PropertyPayloads {
    return new Map();
  }

  /** The newest tick that will never be rolled back. */
  get verifiedTick(): number {
    return this.simulation?.verifiedTick ?? 0;
  }

  /**
   * The current tick's inputs of one kind, by player slot and then in the order they were sent. A held kind
   * gives one for each present player. The list and its objects are reused, so keep none past the tick.
   */
  collectTickRPCs<Data extends object>(tick: number, Kind: InputClass<Data>): RPC<Data>[] {
    if (!this.reader) throw new RetickError('BadDependency', 'This input provider belongs to no runner yet.');
    return this.reader.collect(tick, Kind);
  }

  /** Seats a further player on this machine, once the runner has been created. */
  addPlayer(_options?: LocalPlayerOptions): LocalPlayer {
    throw new RetickError(
      'BadValue',
      'Only a local game or an online player that simulates can add players.',
    );
  }

  /** Runs before the world exists. */
  async open(_game: GameBuild): Promise<MatchStart> {
    return {};
  }

  /** Runs after setup, and after any state from `open` is loaded. */
  attach(simulation: Simulation, _runner: ECSRunner): void {
    this.simulation = simulation;
  }

  /** Runs the ticks that are due. */
  abstract update(elapsedMs: number): void;

  /** Runs some ticks, whatever the time. */
  abstract step(ticks: number): void;

  close(): void {}
}
