import { concatBytes } from '@noble/hashes/utils.js';
import { RetickError } from '../../../bindings/errors.js';
import { OutsideBytes } from '../../../bindings/world/outside-bytes.js';
import { tableRecordOf } from './table.js';
import type { World } from './world.js';

/**
 * The base of each generated outside state: objects of the game's or a library's that roll back with the rest.
 * Extend the generated class, and inject yours.
 */
export abstract class OutsideState {
  /**
   * All that decides what it does next, and changes nothing. Undefined if that is as it last saved or loaded.
   * A list is joined end to end.
   */
  abstract save(): Uint8Array | readonly Uint8Array[] | undefined;

  /** Becomes as it was when it saved these bytes, which it may keep. */
  abstract load(bytes: Uint8Array): void;

  /** Frees what it holds, when the runner is disposed. */
  dispose?(): void;
}

interface Member {
  readonly state: OutsideState;
  readonly record: number;
  readonly stored: OutsideBytes;
  /** As it was built, for a state that has no bytes for it. */
  readonly initial: Uint8Array;
}

/** Keeps a runner's outside states in step with their bytes in the arena. */
export class OutsideStates {
  /** The method that is running, or that ran last. */
  running = '';
  /** The sync test needs the bytes of every tick. */
  savesEveryTick = false;
  private readonly members: Member[] = [];

  constructor(private readonly world: World) {}

  get maySkipSaves(): boolean {
    return this.members.length > 0 && !this.savesEveryTick;
  }

  add(state: OutsideState): void {
    const { core } = this.world;
    const { name } = state.constructor;
    const record = tableRecordOf(this.world, state.constructor);
    const rival = this.members.find((member) => member.record === record)?.state.constructor.name;
    if (typeof state.save !== 'function' || typeof state.load !== 'function')
      throw new RetickError('BadDependency', `${name} lacks save or load. Inject a subclass that has both.`);
    if (rival !== undefined)
      throw new RetickError('BadDependency', `${rival} and ${name} are both ${core.records[record].name}.`);
    if (core.started)
      throw new RetickError(
        'StateFixed',
        `${name} is state, so a system or setup must be the first to ask for it.`,
      );
    const initial = concatBytes(...piecesOf(state, state.save() ?? null));
    const stored = new OutsideBytes(core, record);
    const restored = stored.read();
    if (restored) state.load(restored.slice());
    else stored.write([initial]);
    this.members.push({ state, record, stored, initial });
  }

  save(): void {
    for (let i = 0; i < this.members.length; i++) {
      const { state, stored } = this.members[i];
      this.running = `${state.constructor.name}.save`;
      const bytes = state.save();
      if (bytes !== undefined) stored.write(piecesOf(state, bytes));
    }
  }

  load(): void {
    for (let i = 0; i < this.members.length; i++) {
      const { state, stored, initial } = this.members[i];
      this.running = `${state.constructor.name}.load`;
      state.load((stored.read() ?? initial).slice());
    }
  }

  dispose(): void {
    for (const { state } of this.members.splice(0)) state.dispose?.();
  }
}

function piecesOf(state: OutsideState, bytes: unknown): Uint8Array[] {
  const pieces: unknown[] = Array.isArray(bytes) ? bytes : [bytes];
  if (pieces.every((piece) => piece instanceof Uint8Array)) return pieces;
  const when = bytes === null ? ' the first time' : '';
  throw new RetickError('BadValue', `${state.constructor.name}.save must return a Uint8Array${when}.`);
}
