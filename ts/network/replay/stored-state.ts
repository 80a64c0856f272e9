import { concatBytes } from '@noble/hashes/utils.js';
import { deflateSync } from 'fflate';
import { inflateExactly } from '../protocol/inflate.js';
import { badFile, Damage } from './file-errors.js';
import { uint32At, uint32Bytes } from './record-file.js';

export const MAX_STATE_BYTES = 256 * 2 ** 20;

/** The most that DEFLATE can expand. */
const MAX_EXPANSION = 1032;

/** An exported state as a file holds it: compressed until somebody asks for it. */
export class StoredState {
  private constructor(
    readonly tick: number,
    readonly unpackedBytes: number,
    private readonly deflated: Uint8Array,
  ) {}

  /** @internal */
  static pack(tick: number, state: Uint8Array): StoredState {
    if (state.length > MAX_STATE_BYTES) throw badFile(`Cannot store ${tooLarge(state.length)}.`);
    return new StoredState(tick, state.length, deflateSync(state, { level: 1 }));
  }

  /** @internal For a state that came as raw DEFLATE already, as a relay's checkpoints do. */
  static fromDeflated(tick: number, unpackedBytes: number, deflated: Uint8Array): StoredState {
    if (unpackedBytes > MAX_STATE_BYTES) throw badFile(`Cannot store ${tooLarge(unpackedBytes)}.`);
    return new StoredState(tick, unpackedBytes, deflated);
  }

  /** @internal */
  static decode(body: Uint8Array): StoredState {
    const state = new StoredState(uint32At(body, 0), uint32At(body, 4), body.subarray(8));
    if (state.unpackedBytes > MAX_STATE_BYTES) throw new Damage(`it holds ${tooLarge(state.unpackedBytes)}`);
    if (state.unpackedBytes > state.deflated.length * MAX_EXPANSION) {
      throw new Damage('it is too short for the state that it declares');
    }
    return state;
  }

  /** @internal */
  encode(): Uint8Array {
    return concatBytes(uint32Bytes(this.tick, this.unpackedBytes), this.deflated);
  }

  unpack(): Uint8Array {
    const state = inflateExactly(this.deflated, this.unpackedBytes);
    if (state) return state;
    throw badFile(
      `The stored state of tick ${this.tick} is damaged: it does not unpack to ${this.unpackedBytes} bytes.`,
    );
  }
}

/** A file's word for a state's tick is checked once it is loaded, or playing on from it might never end. */
export function expectLoadedTick(statedTick: number, loaded: { readonly tick: number }): void {
  if (loaded.tick === statedTick) return;
  throw badFile(`The stored state of tick ${statedTick} is damaged: it is that of tick ${loaded.tick}.`);
}

function tooLarge(bytes: number): string {
  return `a state of ${bytes} bytes, which is over the limit of ${MAX_STATE_BYTES}`;
}
