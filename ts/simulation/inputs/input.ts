import type { Init } from '../world/fields.js';
import type { SchemaClass } from '../world/world.js';

/** The base of each generated input. It is only a name and a type; nothing makes an instance. */
export abstract class Input<Data extends object = object> {
  declare readonly data: Data;
}

export type InputClass<Data extends object = object> = SchemaClass<Input<Data>>;

export interface RPCMeta {
  /** Who sent it, or `SERVER_SLOT`. */
  readonly playerSlot: number;
  /** Its place among that sender's inputs; 0 for a held input, and for a bot's. */
  readonly seq: number;
  readonly tick: number;
}

export interface RPC<Data> {
  readonly meta: RPCMeta;
  readonly data: Readonly<Data>;
}

/** Sends an input. The values are copied at once, so the object may be reused. */
export type AddRPC = <Data extends object>(Kind: InputClass<Data>, data?: NoInfer<Init<Data>>) => void;

/** Is called once for each new tick, and never for one that is re-simulated or caught up. */
export type DrainInputs = (tick: number, addRPC: AddRPC) => void;

/** Receives a sanitised payload, which is valid during the call only. */
export type InputSink = (type: number, payload: Uint8Array) => void;
