import type { Schema } from '../../../../schema/model.js';
import type { InputSink } from '../../../index.js';
import { toHex } from '../../../network/protocol/index.js';
import { replaceHandles } from '../../../simulation/payloads/payload-layout.js';
import { Stint } from './input-audit.js';

type Drain = (tick: number, sink: InputSink) => void;

/** Stands between one player and the provider, to note every input before any netcode has touched it. */
export class InputTap {
  stint?: Stint;
  private readonly held = new Map<number, string>();

  constructor(
    private readonly name: string,
    private readonly schema: Schema,
    private readonly stage: { readonly stints: Stint[]; readonly calm: boolean },
    private readonly isReplica = false,
  ) {}

  around(drain: Drain, seatOf: () => Stint['welcome'] | undefined): Drain {
    return (tick, sink) => {
      const stint = this.stintIn(seatOf());
      drain(tick, (type, payload) => {
        if (this.stage.calm) return;
        if (this.schema.inputs[type].held) this.held.set(type, this.describe(type, payload));
        else stint?.tap(type, this.describe(type, payload));
        sink(type, payload);
      });
      // What a player holds carries over to a new seat, so it is noted on every tick.
      for (const [type, payloadHex] of this.held) stint?.hold(type, payloadHex);
    };
  }

  /** For a player who starts afresh. */
  forgetHeld(): void {
    this.held.clear();
  }

  /** The relay gives a replica's entities other handles. */
  private readonly describe = (type: number, payload: Uint8Array): string => {
    if (!this.isReplica) return toHex(payload);
    const blanked = Uint8Array.from(payload);
    replaceHandles(this.schema.inputs[type], blanked, () => 0n);
    return toHex(blanked);
  };

  private stintIn(seat: Stint['welcome'] | undefined): Stint | undefined {
    if (!seat) return undefined;
    if (this.stint?.welcome.playerId !== seat.playerId) {
      this.stint = new Stint(this.name, seat, this.describe);
      this.stage.stints.push(this.stint);
    }
    return this.stint;
  }
}
