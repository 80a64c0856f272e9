import { fieldBytes, type SignalSchema } from './model.js';

/** The `identity` of an `rt_signal_desc`: 255 for each byte of the payload that identifies an event, or else 0. */
export function identityMask({ fields, identity }: SignalSchema): number[] | undefined {
  if (!identity) return undefined;
  return fields.flatMap((field) =>
    new Array<number>(fieldBytes(field)).fill(identity.includes(field.name) ? 255 : 0),
  );
}
