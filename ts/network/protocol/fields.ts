/** The building blocks of the wire format. Each describes both directions, so the two cannot drift apart. */
import { type ByteReader, type ByteWriter, fromHex, ProtocolError, toHex } from './bytes.js';

export interface Field<T> {
  write(writer: ByteWriter, value: T): void;
  read(reader: ByteReader): T;
}

export const uint: Field<number> = {
  write: (writer, value) => writer.varint(value),
  read: (reader) => reader.varint(),
};

export function uintUpTo(max: number): Field<number> {
  return {
    ...uint,
    read(reader) {
      const value = reader.varint();
      if (value > max) throw new ProtocolError(`The number ${value} is over its limit of ${max}`);
      return value;
    },
  };
}

export const int: Field<number> = {
  write: (writer, value) => writer.signedVarint(value),
  read: (reader) => reader.signedVarint(),
};

export const finite: Field<number> = {
  write: (writer, value) => writer.float64(value),
  read(reader) {
    const value = reader.float64();
    if (!Number.isFinite(value)) throw new ProtocolError('A number is not finite');
    return value;
  },
};

/** One byte: the value's place in `values`, which may therefore only grow at its end. */
export function oneOf<const T>(values: readonly T[]): Field<T> {
  return {
    write(writer, value) {
      const index = values.indexOf(value);
      if (index < 0) throw new RangeError(`${String(value)} is not one of ${values.join(', ')}`);
      writer.byte(index);
    },
    read(reader) {
      const index = reader.byte();
      if (index >= values.length) throw new ProtocolError(`Unknown choice ${index}`);
      return values[index];
    },
  };
}

export const bool: Field<boolean> = oneOf([false, true]);

export function fixedBytes(count: number): Field<Uint8Array> {
  return {
    write(writer, value) {
      if (value.length !== count) throw new RangeError(`Expected ${count} bytes, not ${value.length}`);
      writer.bytes(value);
    },
    read: (reader) => reader.bytes(count),
  };
}

export function blob(maxBytes: number, take: 'bytes' | 'view' = 'bytes'): Field<Uint8Array> {
  const tooLong = (count: number): string => `A field of ${count} bytes is over its limit of ${maxBytes}`;
  return {
    write(writer, value) {
      if (value.length > maxBytes) throw new RangeError(tooLong(value.length));
      writer.varint(value.length);
      writer.bytes(value);
    },
    read(reader) {
      const count = reader.varint();
      if (count > maxBytes) throw new ProtocolError(tooLong(count));
      return reader[take](count);
    },
  };
}

/** Not copied when it is read, so only for what is soon let go. */
export const blobView = (maxBytes: number): Field<Uint8Array> => blob(maxBytes, 'view');

/** Raw bytes on the wire, hex digits in the program, where they compare with `===`. */
export function hex(byteCount: number): Field<string> {
  const raw = fixedBytes(byteCount);
  return {
    write: (writer, value) => raw.write(writer, fromHex(value)),
    read: (reader) => toHex(raw.read(reader)),
  };
}

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function text(maxBytes: number): Field<string> {
  const raw = blob(maxBytes);
  return {
    write: (writer, value) => raw.write(writer, utf8Encoder.encode(value)),
    read(reader) {
      const bytes = raw.read(reader);
      try {
        return utf8Decoder.decode(bytes);
      } catch {
        throw new ProtocolError('Text is not UTF-8');
      }
    },
  };
}

/** Text for people, such as an error's message: cut to fit instead of refused. */
export function prose(maxBytes: number): Field<string> {
  const whole = text(maxBytes);
  return {
    write(writer, value) {
      const { read } = utf8Encoder.encodeInto(value, new Uint8Array(maxBytes));
      whole.write(writer, value.slice(0, read));
    },
    read: (reader) => whole.read(reader),
  };
}

export function optional<T>(field: Field<T>): Field<T | undefined> {
  return {
    write(writer, value) {
      bool.write(writer, value !== undefined);
      if (value !== undefined) field.write(writer, value);
    },
    read: (reader) => (bool.read(reader) ? field.read(reader) : undefined),
  };
}

export function list<T>(item: Field<T>, maxItems: number): Field<readonly T[]> {
  const tooLong = (count: number): string => `A list of ${count} items is over its limit of ${maxItems}`;
  return {
    write(writer, values) {
      if (values.length > maxItems) throw new RangeError(tooLong(values.length));
      writer.varint(values.length);
      for (const value of values) item.write(writer, value);
    },
    read(reader) {
      const count = reader.varint();
      if (count > maxItems) throw new ProtocolError(tooLong(count));
      const values: T[] = [];
      while (values.length < count) values.push(item.read(reader));
      return values;
    },
  };
}

export type FieldsOf<T> = { [K in keyof Required<T>]: Field<T[K]> };

/** The fields in the order they are written here. An absent optional field stays absent when read. */
export function struct<T>(fields: FieldsOf<T>): Field<T> {
  const keys = Object.keys(fields) as (keyof T)[];
  return {
    write(writer, value) {
      for (const key of keys) fields[key].write(writer, value[key]);
    },
    read(reader) {
      const value = {} as T;
      for (const key of keys) {
        const field = fields[key].read(reader);
        if (field !== undefined) value[key] = field;
      }
      return value;
    },
  };
}
