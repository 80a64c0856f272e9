import { RetickError } from '../../../bindings/errors.js';
import { poolOf } from '../../../bindings/world/list.js';
import { isPartOf } from '../../../schema/members.js';
import type { Class } from '../world/injection.js';
import { recordOf } from '../world/records.js';
import type { World } from '../world/world.js';
import type { SystemStatics, WriteDeclaration } from './system.js';

type Writer = Class & Pick<SystemStatics, 'writes'>;

function declaredFields(world: World, writer: Writer, declaration: WriteDeclaration): [number, number][] {
  const [Written, ...names] = typeof declaration === 'function' ? [declaration] : declaration;
  const record = recordOf(world, Written as Class);
  const { name: recordName, fields } = world.core.records[record];
  if (names.length === 0) return fields.map((_, field) => [record, field]);
  return names.flatMap((name) => {
    // Giving a value of varying size also sets its length or flag, which is the next field.
    const written = fields.flatMap((field, index) =>
      !isPartOf(field, String(name)) ? [] : field.variable ? [index, index + 1] : [index],
    );
    if (written.length > 0) return written.map((index): [number, number] => [record, index]);
    throw new RetickError(
      'NoSuchField',
      `${writer.name}.writes lists ${String(name)}, which is not a field of ${recordName}.`,
    );
  });
}

/** Tells history which columns to copy without looking. One writer that declares nothing may write anything. */
export function declareWrites(world: World, writers: readonly Writer[]): void {
  const written = writers.flatMap((writer) =>
    (writer.writes ?? []).flatMap((entry) => declaredFields(world, writer, entry)),
  );
  if (writers.length === 0 || writers.some(({ writes }) => writes === undefined)) return;
  world.core.records.forEach(({ fields }, record) =>
    fields.forEach((_, field) => world.core.declareWrites(record, field, false)),
  );
  for (const [record, field] of written) {
    world.core.declareWrites(record, field, true);
    const elements = world.core.records[record].fields[field].collection?.fields ?? [];
    elements.forEach((_, column) =>
      world.core.declareWrites(poolOf(world.core, record, field), column, true),
    );
  }
}
