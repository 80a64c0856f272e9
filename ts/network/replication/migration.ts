import { RetickError } from '../../../bindings/errors.js';
import type { CoreReplicator, FieldPlane } from '../../../bindings/replication/replicator.js';
import { Effect, type StoredEntry } from '../../../bindings/replication/restorer.js';
import { poolOf } from '../../../bindings/world/list.js';
import { declaredName, isGrid, isOutside, isPool, namesOf } from '../../../schema/model.js';
import { printable } from '../../../schema/problems.js';
import { PROPERTIES_ENTRY } from './stored-properties.js';

/** How the restored world differs from the stored one, by `Record.field`, or `Record` for all of one. */
export interface RestoreReport {
  /** Fields for which the snapshot had no value. */
  readonly defaulted: readonly string[];
  /** Fields whose type or length has changed. */
  readonly converted: readonly string[];
  /** Those of the call's `dropped` that did lose values. */
  readonly dropped: readonly string[];
}

/** What a restore would do with a snapshot's entries, in the names of the schema. */
export class Migration {
  /** Without the counts, each of which is in the plane after its list and is reported with it. */
  private readonly fields: readonly FieldPlane[];
  private readonly effects: ReadonlyMap<number | undefined, number>;

  constructor(
    private readonly replicator: CoreReplicator,
    private readonly entries: readonly StoredEntry[],
    private readonly merges: boolean,
  ) {
    this.fields = replicator.fields.filter((_, index, all) => !all[index - 1]?.schema.variable);
    this.effects = new Map(entries.map(({ plane, effects }) => [plane, effects]));
  }

  /** Throws if it would lose values that are not among the `allowed`. */
  approve(allowed: readonly string[]): RestoreReport {
    const losses = this.findLosses();
    const dropped = [...losses.keys()];
    const refused = [...losses].filter(([name]) => !allowed.includes(name));
    if (refused.length > 0) throw lossError(refused, dropped);
    return {
      defaulted: this.namesWhere((field) => this.isDefaulted(field)),
      converted: this.namesWhere((field) => this.isConverted(field)),
      dropped,
    };
  }

  private namesWhere(holds: (field: FieldPlane) => boolean): string[] {
    return [...new Set(this.fields.filter(holds).map(({ name }) => name))];
  }

  /** A snapshot stores a list field under the length of its pool. */
  private storedPlane({ plane, record, field, schema }: FieldPlane): number {
    if (!schema.collection) return plane;
    const pool = poolOf(this.replicator.core, record, field);
    return this.replicator.planes.findIndex((about) => about.role === 'length' && about.record === pool);
  }

  private has(plane: number, effect: number): boolean {
    return ((this.effects.get(plane) ?? 0) & effect) !== 0;
  }

  private isDefaulted(about: FieldPlane): boolean {
    const { field, plane, schema } = about;
    // The plane before the fields of a component or a table says which rows it has.
    const rowsPlane = plane - field - 1;
    const hasRows = ['presence', 'length'].includes(this.replicator.planes[rowsPlane].role);
    const isRestored = hasRows ? this.has(rowsPlane, Effect.placed) : !this.merges;
    return (
      isRestored &&
      !(schema.collection ? this.effects.has(this.storedPlane(about)) : this.has(plane, Effect.placed))
    );
  }

  private isConverted({ plane, schema }: FieldPlane): boolean {
    const gainedCount = schema.variable !== undefined && !this.effects.has(plane + 1);
    return this.has(plane, gainedCount ? Effect.placed : Effect.converted);
  }

  /** The cause of each loss, by the name that allows it. */
  private findLosses(): Map<string, string> {
    const { records } = this.replicator.core;
    const heirs = new Map(
      records
        .filter((record) => !isPool(record))
        .flatMap((record) => namesOf(record).map((name) => [name, record.name])),
    );
    const libraries = new Map(records.filter(isOutside).map(({ name, outside }) => [name, outside.library]));
    const fieldAt = new Map<number | undefined, FieldPlane>();
    for (const field of this.fields) {
      fieldAt.set(field.plane, field).set(this.storedPlane(field), field);
      if (field.schema.variable) fieldAt.set(field.plane + 1, field);
    }

    const losses = new Map<string, string>();
    for (const { name, plane, effects, renumbered } of this.entries) {
      const [record, ...path] = declaredName(name).split('.');
      const member = path.length > 0 ? path.join('.') : undefined;
      // Change stamps are the engine's own, and a lost record stands for its fields.
      if (member?.startsWith('$') || name === PROPERTIES_ENTRY || losses.has(record)) continue;
      if (path.length > 1 && losses.has(`${heirs.get(record)}.${path[0]}`)) continue;
      const field = fieldAt.get(plane);
      if (field) {
        const cause = this.causeOfLoss(field, effects);
        if (cause) losses.set(field.name, cause);
      } else if (effects & Effect.unplaced && libraries.has(record) && member?.startsWith('bytes')) {
        losses.set(record, otherVersion(member, libraries.get(record)));
      } else if (effects & Effect.unplaced) {
        const heir = member && heirs.get(record);
        const cause =
          name === '$heap'
            ? 'the systems keep other cursors, grids or bots'
            : renumbered
              ? 'members of its enum have been moved, renamed or removed. Put them back, and add new ones at the end'
              : 'the schema has no place for it';
        losses.set(heir ? `${heir}.${member}` : record, cause);
      }
    }
    return losses;
  }

  private causeOfLoss(
    { plane, record, schema: { variable } }: FieldPlane,
    effects: number,
  ): string | undefined {
    if (effects & Effect.unplaced) return 'it has become another kind of field';
    if (effects & Effect.rowsCut) {
      return `it has values ${isGrid(this.replicator.core.records[record]) ? 'outside the grid as it is now' : 'for more players than config.maxPlayers'}`;
    }
    // The end of a list may be out of use. Its stored count tells, by being too high or not.
    const isCounted = variable && variable.kind !== 'option' && this.effects.has(plane + 1);
    const misfit = isCounted ? Effect.altered : Effect.altered | Effect.elementsCut;
    return effects & misfit ? 'a value does not fit its new type or length' : undefined;
  }
}

/** The field of an outside state is named after its library's version, as in `bytes_2_1`. */
function otherVersion(field: string, library: string | undefined): string {
  const version = field.split('_').slice(1).join('.');
  if (!version || !library) return 'it was saved with another $library';
  return `this game has ${library}. Install ${library.replace(/[^@]+$/, version)}, which saved it, in a build of the game that uses it`;
}

function lossError(refused: readonly [name: string, cause: string][], all: readonly string[]): RetickError {
  const lines = [
    'Restoring the snapshot would lose stored values:',
    ...refused.map(([name, cause]) => `  ${name}: ${cause}`),
    'For a new name, say `renamedFrom` or `$renamedFrom` in the schema.',
    `To accept the loss, restore with { dropped: ${JSON.stringify(all)} }.`,
  ];
  return new RetickError('SnapshotLoss', lines.map(printable).join('\n'));
}
