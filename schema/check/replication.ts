import { LIMITS } from '../limits.js';
import { DELIVERIES, ENCODINGS, EVENT_CONDITIONS, OWNERS, STATE_CONDITIONS, fieldBytes } from '../model.js';
import type { ComponentSchema, EventSchema, FieldSchema, Replication } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry } from '../yaml/tree.js';
import { isReference } from './field-type.js';
import { compact, describe, textOf } from './reader.js';
import type { Options, Reader } from './reader.js';

const GPU_HANDLE_BYTES = 8;

/** What one `replicate` or `$replicate` says; a field's is laid over its record's. */
export type ReplicationRule = Partial<Replication>;

/** `false` for "do not replicate", and `undefined` where nothing is said. */
export function readReplicationRule(
  entry: Entry | undefined,
  reader: Reader,
): ReplicationRule | false | undefined {
  if (!entry) return undefined;
  const { key, value } = entry;
  if (value.kind === 'scalar' && typeof value.value === 'boolean') return value.value && {};
  if (value.kind !== 'map') {
    const hint = 'Write true, false, or a map such as { encoding: pod, condition: ownerOnly }.';
    reader.add(value, `${quote(key)} cannot be ${describe(value)}.`, hint);
    return false;
  }
  const options = reader.options(
    value.entries,
    ['encoding', 'condition', 'owner', 'maxBytes'],
    `in ${quote(key)}`,
  );
  const eventOnly = [options.encoding, options.condition].find((option) =>
    ['event', 'serverToClient', 'clientToServer'].includes(textOf(option?.value)),
  );
  if (eventOnly) {
    const hint = 'An event is a component field whose type is a signal and whose encoding is event.';
    reader.add(eventOnly.value, `${describe(eventOnly.value)} cannot apply to state.`, hint);
    return false;
  }
  const encoding = reader.choice(options.encoding, ENCODINGS);
  if (encoding === 'opaque' && !options.maxBytes) {
    reader.add(entry, 'The opaque encoding needs a maximum size.', 'Add "maxBytes".');
  } else if (encoding !== 'opaque' && options.maxBytes) {
    reader.add(
      options.maxBytes,
      '"maxBytes" belongs to the opaque encoding.',
      'Remove it, or add "encoding: opaque".',
    );
  }
  return compact({
    encoding,
    condition: reader.choice(options.condition, STATE_CONDITIONS),
    owner: reader.choice(options.owner, OWNERS),
    maxBytes: reader.count(options.maxBytes, LIMITS.opaqueBytes),
  });
}

export function resolveReplication(
  rule: ReplicationRule,
  field: FieldSchema,
  at: Entry,
  reader: Reader,
): Replication {
  const encoding = rule.encoding ?? (field.variable ? 'serialized' : 'pod');
  if (field.variable && encoding !== 'serialized' && encoding !== 'opaque') {
    const message = `The ${encoding} encoding needs a fixed size, and that of ${quote(field.name)} varies.`;
    reader.add(at, message, 'Use serialized or opaque.');
  } else if (
    encoding === 'gpuHandle' &&
    (isReference(field.type) || fieldBytes(field) !== GPU_HANDLE_BYTES)
  ) {
    reader.add(at, `A gpuHandle is an asset id of ${GPU_HANDLE_BYTES} bytes.`, 'Use the type uint32[2].');
  }
  return compact({
    encoding,
    condition: rule.condition ?? 'always',
    owner: rule.owner,
    maxBytes: encoding === 'opaque' ? rule.maxBytes : undefined,
  });
}

/** A table's rows move, so there is no first sight of one, and a client's write could land on another. */
export function checkTableReplication({ name, replicate }: FieldSchema, at: Entry, reader: Reader): void {
  if (replicate?.condition === 'initialOnly') {
    const message = `${quote(name)} cannot be initialOnly, because a table's rows move.`;
    reader.add(at, message, 'Remove the condition: a value is sent only when it changes.');
  }
  if ((replicate?.owner ?? 'server') !== 'server') {
    const message = `Clients cannot write ${quote(name)}, because a table's rows move.`;
    reader.add(at, message, 'Remove "owner", and send an input that a system applies.');
  }
}

/** An event has recipients of its own, and emits its signal too, which must not then go to everyone. */
export function readSignalReplication(
  entry: Entry,
  signal: string,
  components: readonly ComponentSchema[],
  reader: Reader,
): boolean | undefined {
  for (const { name, events } of components) {
    const event = events?.find((candidate) => candidate.signal === signal);
    if (!event) continue;
    const message = `${quote(signal)} is sent as the event ${quote(`${name}.${event.name}`)}.`;
    reader.add(entry, message, 'Remove "$replicate": the condition of the event says who gets it.');
    break;
  }
  return reader.boolean(entry);
}

export function isEvent({ replicate }: Options<'replicate'>): boolean {
  const entries = replicate?.value.kind === 'map' ? replicate.value.entries : [];
  return entries.some(({ key, value }) => key === 'encoding' && textOf(value) === 'event');
}

export function readEvent(field: Entry, signals: readonly string[], reader: Reader): EventSchema {
  const { type, replicate } = reader.options(reader.entries(field, ''), ['type', 'replicate'], 'on an event');
  const signal = textOf(type?.value);
  if (!signals.includes(signal)) {
    const hint = (): string =>
      signals.length > 0 ? suggest(signal, signals) : 'Declare its payload under "signals".';
    reader.add(
      type?.value ?? field,
      `The type of an event is a signal, and ${quote(signal)} is not one.`,
      hint,
    );
  }
  const entries = replicate ? reader.entries(replicate, '') : [];
  const options = reader.options(entries, ['encoding', 'condition', 'delivery'], 'on an event');
  return {
    name: field.key,
    signal,
    condition: reader.choice(options.condition, EVENT_CONDITIONS) ?? 'multicast',
    delivery: reader.choice(options.delivery, DELIVERIES) ?? 'reliableOrdered',
  };
}
