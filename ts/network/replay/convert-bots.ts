import { type BotRecord, StoredBots } from '../../../bindings/rollback/bot-store.js';
import { botLayoutOf, DRIVEN } from '../../simulation/inputs/bot-inputs.js';
import type { InputCodec } from '../../simulation/inputs/input-codec.js';
import { SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import { payloadFits } from '../../simulation/payloads/payload-layout.js';
import { InputTranslator } from '../replication/input-translator.js';

/** Rewrites what bots hold and have sent, in the state outside the schema. What it cannot is left for the game to drop. */
export function convertBots(heap: Uint8Array, from: InputCodec, to: InputCodec): void {
  const [before, after] = [from, to].map(({ schema }) => botLayoutOf(schema));
  const stored = before === after ? undefined : StoredBots.find(heap, before);
  const old = stored?.read();
  const fits = ({ type, payload }: BotRecord): boolean =>
    type in from.schema.inputs && payloadFits(from.schema.inputs[type], payload);
  if (!stored || !old?.every(fits)) return;

  const { inputs } = to.schema;
  const translator = new InputTranslator(from.schema, to.schema);
  const records = old.flatMap((record) => {
    const [entry] = translator.entries([{ ...record, tick: 0, seq: 0 }]);
    if (!entry) return [];
    const { slot, type } = entry;
    const payload = inputs[type].held ? to.record(type).layout.expand(entry.payload) : entry.payload;
    // Zero is the value at rest, even where a range excludes it.
    if (!inputs[type].held || record.payload.some(Boolean)) to.sanitise(type, payload);
    return { slot, type, payload };
  });
  const newHeld = [...inputs.keys()].filter((type) => inputs[type].held && !translator.types.includes(type));
  for (let slot = 0; slot < SERVER_SLOT; slot++) {
    if ((stored.flagsOf(slot) & DRIVEN) === 0) continue;
    for (const type of newHeld) records.push({ slot, type, payload: new Uint8Array(to.bytesOf(type)) });
  }
  stored.write(after, records);
}
