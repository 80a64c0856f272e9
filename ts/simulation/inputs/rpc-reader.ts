import { RetickError } from '../../../bindings/errors.js';
import type { InputLog } from '../../../bindings/rollback/input-log.js';
import type { Timeline } from '../../../bindings/rollback/timeline.js';
import type { Payload } from '../payloads/record-codec.js';
import type { InputCodec } from './input-codec.js';
import type { InputClass, RPC } from './input.js';

interface PooledRPC {
  readonly meta: { playerSlot: number; seq: number; tick: number };
  readonly data: Payload;
}

/** The RPCs of one type, and a list for each count so far, since changing an array's length allocates. */
interface Pool {
  readonly rpcs: PooledRPC[];
  readonly lists: (PooledRPC[] | undefined)[];
}

/** Decodes the current tick's inputs into objects that it reuses. */
export class RPCReader {
  private readonly pools: readonly Pool[];

  constructor(
    private readonly log: InputLog,
    private readonly codec: InputCodec,
    private readonly timeline: Timeline,
  ) {
    this.pools = codec.schema.inputs.map(() => ({ rpcs: [], lists: [] }));
  }

  collect<Data extends object>(tick: number, Kind: InputClass<Data>): RPC<Data>[] {
    const { log, codec } = this;
    const type = codec.typeOf(Kind);
    if (tick !== this.timeline.tick) {
      const problem = `${Kind.schemaName} was collected for tick ${tick} during tick ${this.timeline.tick}`;
      throw new RetickError(
        'WrongTick',
        `${problem}. Only the current tick's inputs are the same on every client.`,
      );
    }
    const count = log.collect(type);
    const record = codec.record(type);
    const { rpcs, lists } = this.pools[type];
    while (rpcs.length < count) rpcs.push({ meta: { playerSlot: 0, seq: 0, tick: 0 }, data: record.blank() });

    // Filled afresh, in case the last reader sorted or emptied it.
    const list = (lists[count] ??= []);
    if (list.length !== count) list.length = count;
    for (let index = 0; index < count; index++) {
      const { meta, data } = (list[index] = rpcs[index]);
      meta.playerSlot = log.slotAt(index);
      meta.seq = log.seqAt(index);
      meta.tick = tick;
      log.readPayloadAt(index, record, data);
    }
    return list as unknown as RPC<Data>[];
  }

  /** Gives up the objects handed out so far, and returns their data. For the sync test. */
  abandonPools(): Payload[] {
    for (const { lists } of this.pools) lists.length = 0;
    return this.pools.flatMap(({ rpcs }) => rpcs.splice(0).map(({ data }) => data));
  }
}
