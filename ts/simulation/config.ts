import { RetickError } from '../../bindings/errors.js';
import * as core from '../../bindings/limits.js';
import type { KeysOf } from '../../schema/known-keys.js';
import { suggest } from '../../schema/suggest.js';

export interface ConfigOptions {
  /** Rows for entities. Default 10,000, or the sum of `shards`. */
  readonly maxEntities?: number;
  /** The rows in each shard, or a number of equal shards. Default 1. */
  readonly shards?: number | readonly number[];
  /** Default 8. */
  readonly maxPlayers?: number;
  /** Ticks in a second. Default 60. */
  readonly fps?: number;
  /** A number, or the 16 bytes of the generator's state. Default 0. */
  readonly seed?: number | ArrayLike<number>;
  /** Players with different versions are kept apart. */
  readonly gameVersion?: string | number;
  /** How many ticks may be simulated past the verified one. Default 32. */
  readonly predictionWindow?: number;
  /** Inputs that can wait in the log at once. */
  readonly inputCapacity?: number;
  /** Room for one tick's signals: 24 bytes each, and their payloads. Default 128 KiB. */
  readonly signalBytesPerTick?: number;
  /** Room for state outside the schema, such as cursors and simulated grids. Default 256 KiB. */
  readonly stateBytes?: number;
  /** Room for what is not state: filters, indices, snapshots and the like. It grows with `maxEntities` by default. */
  readonly scratchBytes?: number;
}

export const CONFIG_KEYS: KeysOf<ConfigOptions> = {
  maxEntities: true,
  shards: true,
  maxPlayers: true,
  fps: true,
  seed: true,
  gameVersion: true,
  predictionWindow: true,
  inputCapacity: true,
  signalBytesPerTick: true,
  stateBytes: true,
  scratchBytes: true,
};

const MIB = 2 ** 20;

function refuse(name: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new RetickError('BadConfig', `config.${name} must be ${expected}, not ${shown}.`);
}

function integer(name: string, value: number, lowest: number, highest: number): number {
  if (Number.isInteger(value) && value >= lowest && value <= highest) return value;
  return refuse(name, `a whole number from ${lowest} to ${highest}`, value);
}

function divideRows({ maxEntities, shards = 1 }: ConfigOptions): number[] {
  if (Array.isArray(shards)) {
    integer('shards.length', shards.length, 1, core.RT_MAX_SHARDS);
    const rows = Array.from(shards as readonly number[], (count, shard) =>
      integer(`shards[${shard}]`, count, 1, core.RT_MAX_ROWS),
    );
    const sum = integer(
      'maxEntities',
      rows.reduce((a, b) => a + b),
      1,
      core.RT_MAX_ROWS,
    );
    if (maxEntities !== undefined && maxEntities !== sum)
      refuse('maxEntities', `${sum}, the sum of config.shards`, maxEntities);
    return rows;
  }
  const total = integer('maxEntities', maxEntities ?? core.RT_DEFAULT_MAX_ENTITIES, 1, core.RT_MAX_ROWS);
  const count = integer('shards', shards as number, 1, Math.min(core.RT_MAX_SHARDS, total));
  return Array.from(
    { length: count },
    (_, shard) => Math.floor(total / count) + (shard < total % count ? 1 : 0),
  );
}

/** SplitMix64 over the number's bits, so that seeds 1 and 2 give unrelated streams. */
function expandSeed(seed: number): Uint8Array {
  const view = new DataView(new ArrayBuffer(16));
  view.setFloat64(0, seed + 0, true);
  let counter = view.getBigUint64(0, true);
  for (const offset of [0, 8]) {
    counter = BigInt.asUintN(64, counter + 0x9e3779b97f4a7c15n);
    let mixed = BigInt.asUintN(64, (counter ^ (counter >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    view.setBigUint64(offset, mixed ^ (mixed >> 31n), true);
  }
  return new Uint8Array(view.buffer);
}

function readSeed(seed: number | ArrayLike<number>): Uint8Array {
  if (typeof seed === 'number' && Number.isFinite(seed)) return expandSeed(seed);
  if (typeof seed === 'object' && seed?.length === 16) {
    const bytes = Uint8Array.from(seed);
    if (bytes.every((byte, index) => byte === seed[index])) return bytes;
  }
  return refuse('seed', 'a finite number or 16 bytes', seed);
}

/** The settings of a runner, with their defaults filled in. Systems can ask for it. */
export class ECSConfig {
  readonly maxEntities: number;
  readonly shards: readonly number[];
  readonly maxPlayers: number;
  readonly fps: number;
  /** The length of a tick, in milliseconds. */
  readonly frameLength: number;
  readonly seed: Uint8Array;
  readonly gameVersion: string;
  readonly predictionWindow: number;
  readonly inputCapacity: number;
  readonly signalBytesPerTick: number;
  readonly stateBytes: number;
  readonly scratchBytes: number;

  constructor(options: ConfigOptions = {}) {
    const { fps = core.RT_DEFAULT_FPS, maxPlayers = core.RT_DEFAULT_MAX_PLAYERS } = options;
    const { predictionWindow = core.RT_DEFAULT_WINDOW_TICKS } = options;
    this.shards = Object.freeze(divideRows(options));
    this.maxEntities = this.shards.reduce((a, b) => a + b);
    this.maxPlayers = integer('maxPlayers', maxPlayers, 1, core.RT_MAX_PLAYERS);
    this.fps =
      typeof fps === 'number' && fps >= 1 && fps <= 1000 ? fps : refuse('fps', 'from 1 to 1000', fps);
    this.frameLength = 1000 / fps;
    this.seed = readSeed(options.seed ?? 0);
    this.gameVersion = String(options.gameVersion ?? '');
    this.predictionWindow = integer('predictionWindow', predictionWindow, 1, core.RT_MAX_WINDOW_TICKS);
    this.inputCapacity = integer(
      'inputCapacity',
      options.inputCapacity ?? core.RT_DEFAULT_INPUTS + core.RT_DEFAULT_INPUTS_PER_PLAYER * maxPlayers,
      16,
      2 ** 20,
    );
    this.signalBytesPerTick = integer(
      'signalBytesPerTick',
      options.signalBytesPerTick ?? core.RT_DEFAULT_SIGNAL_BYTES_PER_TICK,
      0,
      16 * MIB,
    );
    this.stateBytes = integer('stateBytes', options.stateBytes ?? core.RT_DEFAULT_STATE_BYTES, 0, 1024 * MIB);
    const scratchBytes = Math.min(
      core.RT_DEFAULT_SCRATCH_BYTES + core.RT_DEFAULT_SCRATCH_BYTES_PER_ROW * this.maxEntities,
      core.RT_DEFAULT_MAX_SCRATCH_BYTES,
    );
    this.scratchBytes = integer('scratchBytes', options.scratchBytes ?? scratchBytes, MIB, 2047 * MIB);

    // Another `ECSConfig` may serve as the options, and brings its own.
    const { frameLength, ...settings } = options as Partial<ECSConfig>;
    if (frameLength !== undefined && !('fps' in options))
      refuse('frameLength', 'left to follow from fps', frameLength);
    const unknown = Object.keys(settings).find((name) => !Object.hasOwn(CONFIG_KEYS, name));
    if (unknown === undefined) return;
    const advice = suggest(unknown, Object.keys(CONFIG_KEYS));
    throw new RetickError('BadConfig', `config.${unknown} is not a setting. ${advice}`);
  }
}

/** A game's settings, under those that a relay or a replay fixes. */
export function overrideConfig(options: ConfigOptions | undefined, overrides: ConfigOptions): ECSConfig {
  const resized = overrides.shards !== undefined || overrides.maxEntities !== undefined;
  return new ECSConfig({
    ...options,
    ...(resized && { shards: undefined, maxEntities: undefined }),
    ...overrides,
  });
}
