import { CoreReplicator } from '../../../bindings/replication/replicator.js';
import { CoreRestorer } from '../../../bindings/replication/restorer.js';
import { CoreState, LIVE } from '../../../bindings/rollback/state.js';
import { recordBytes, type Schema } from '../../../schema/model.js';
import { type ConfigOptions, ECSConfig } from '../../simulation/config.js';
import { InputCodec } from '../../simulation/inputs/input-codec.js';
import { StateView } from '../../simulation/state/state-view.js';
import { Migration } from '../replication/migration.js';
import { InputTranslator } from '../replication/input-translator.js';
import { PROPERTIES_ENTRY } from '../replication/stored-properties.js';
import { convertBots } from './convert-bots.js';

/** What decides the layout of a state. */
export interface WorldShape {
  readonly schema: Schema;
  readonly config: ConfigOptions;
}

/** What may lose stored values, as for `Snapshot.restore`. */
export type Dropped = readonly string[] | 'anything';

/** A snapshot is staged whole, in a buffer that may have been outgrown once. */
const SCRATCH_PER_STATE_BYTE = 4;
const MAX_SCRATCH_BYTES = 2 ** 30;

/** A world with no systems, through which states pass from one schema to another by the rules of snapshots. */
export class StateConverter {
  private readonly state: CoreState;
  private readonly replicator: CoreReplicator;
  private readonly restorer: CoreRestorer;
  private readonly blank: Uint8Array;

  private constructor(
    readonly view: StateView,
    private readonly codec: InputCodec,
    private readonly maxPlayers: number,
  ) {
    this.state = new CoreState(view.core);
    this.replicator = CoreReplicator.of(view.core);
    this.restorer = new CoreRestorer(this.replicator);
    this.blank = view.export();
  }

  /** `largestBytes` is about the size of the largest state or snapshot that will pass. */
  static async open({ schema, config }: WorldShape, largestBytes: number): Promise<StateConverter> {
    const { stateBytes, scratchBytes, maxPlayers } = new ECSConfig(config);
    const view = await StateView.open(schema, {
      ...config,
      stateBytes: Math.max(stateBytes, largestBytes),
      scratchBytes: Math.min(scratchBytes + SCRATCH_PER_STATE_BYTE * largestBytes, MAX_SCRATCH_BYTES),
    });
    return new StateConverter(view, await InputCodec.create(schema), maxPlayers);
  }

  /** The slots whose players are present in the state that it holds. */
  get presentSlots(): number[] {
    return this.playerRows().flatMap((row, slot) => (row[0] ? slot : []));
  }

  /** Takes the world of a snapshot, with nobody present. Gives its properties, encoded. */
  restore(snapshot: Uint8Array, dropped: Dropped): Uint8Array {
    const { view, restorer, state } = this;
    view.load(this.blank);
    const entries = restorer.check(snapshot, 'replace');
    // Only the systems know how much they keep outside the schema, so that is judged where they run.
    if (dropped !== 'anything') new Migration(this.replicator, entries, false).approve([...dropped, '$heap']);
    const [heap, properties] = ['$heap', PROPERTIES_ENTRY].map((name) => restorer.storedBytes(entries, name));
    restorer.apply();
    view.load(state.withHeap(state.export(LIVE), heap));
    return properties;
  }

  /** Takes the state that another holds, with its players and bots and what they hold down. */
  convert(source: StateConverter, dropped: Dropped): void {
    this.restore(source.replicator.captureSnapshot(LIVE, undefined), dropped);
    const [from, to] = [source.codec.schema, this.codec.schema];
    const translator = new InputTranslator(from, to);
    convertBots(this.state.bytesOf('heap'), source.codec, this.codec);
    const rows = this.playerRows();
    for (const [slot, old] of source.playerRows().slice(0, rows.length).entries()) {
      rows[slot][0] = old[0];
      for (const [oldType, type] of translator.types.entries()) {
        if (type < 0 || !to.inputs[type].held) continue;
        const held = heldIn(old, from, oldType);
        // Zero is the value at rest, even where a range excludes it.
        if (!held.some(Boolean)) continue;
        const payload = translator.payload(oldType, held);
        this.codec.sanitise(type, payload);
        heldIn(rows[slot], to, type).set(payload);
      }
    }
  }

  /** For a runner to load. One whose systems keep other cursors or grids may go on with its own, if none are lost or `lenient`. */
  export(lenient: boolean): Uint8Array {
    const isOptional = lenient || this.state.bytesOf('heap').length === 0;
    return isOptional ? this.state.exportWithOptionalHeap() : this.view.export();
  }

  private playerRows(): Uint8Array[] {
    const plane = this.state.bytesOf('players');
    const rowBytes = plane.length / this.maxPlayers;
    return Array.from({ length: this.maxPlayers }, (_, slot) =>
      plane.subarray(slot * rowBytes, (slot + 1) * rowBytes),
    );
  }
}

/** A player's row is a byte for its presence, and then each held input. */
function heldIn(row: Uint8Array, { inputs }: Schema, type: number): Uint8Array {
  const start = inputs.slice(0, type).reduce((at, input) => at + (input.held ? recordBytes(input) : 0), 1);
  return row.subarray(start, start + recordBytes(inputs[type]));
}
