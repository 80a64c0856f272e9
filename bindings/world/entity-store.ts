import type { CoreExports } from '../../wasm/abi.generated.js';
import { asRow, RowList } from '../columns.js';
import { Wait, type Constants } from '../constants.js';
import type { Core } from '../core.js';

/** An `rt_rows`: ascending runs of rows, in linear memory. */
export interface RowSet {
  readonly rowsAddress: number;
}

/** `retick/entities.h`, `components.h` and `references.h`. */
export class EntityStore {
  /** What the last `createMany` made. */
  readonly created: RowSet;
  private readonly world: number;
  /** By row. Only a live row's means anything. */
  readonly versions: Uint32Array;
  private createdList: RowList | undefined;
  private cycleList: RowList | undefined;

  constructor(
    private readonly core: Core,
    constants: Constants,
  ) {
    constants.add(this, () => ({ exports: core.exports }), Wait.none);
    this.world = core.world;
    this.created = { rowsAddress: core.exports.rt_entities_created(core.world) };
    this.versions = new Uint32Array(core.buffer, core.exports.rt_entity_versions(core.world), core.rowCount);
  }

  private get exports(): CoreExports {
    return this.core.exports;
  }

  /** Tells history whether game code has been given the means to write a component's columns. */
  lend(component: number, lent: boolean): void {
    this.exports.rt_record_lend(this.world, component, Number(lent));
  }

  create(shard: number): number {
    const row = this.exports.rt_entity_create(this.world, asRow(shard));
    if (row < 0) throw this.cannotCreate(-row, 'an entity', shard);
    return row;
  }

  tryCreate(shard: number): number {
    const row = this.exports.rt_entity_create(this.world, asRow(shard));
    if (row >= 0) return row;
    return this.core.settings.shards[shard] === undefined ? this.create(shard) : -1;
  }

  createMany(shard: number, count: number): Int32Array {
    const code = this.exports.rt_entities_create(this.world, asRow(shard), asRow(count));
    if (code !== 0) throw this.cannotCreate(code, `${count} entities`, shard);
    this.createdList ??= this.newList();
    this.exports.rt_rows_list(this.created.rowsAddress, this.createdList.address);
    return this.createdList.take(count);
  }

  remove(entity: number): boolean {
    const code = this.exports.rt_entity_remove(this.world, asRow(entity));
    if (code !== 0 && this.isAlive(entity)) throw this.core.error(code, `Cannot remove entity ${entity}`);
    return code === 0;
  }

  removeAll(rows: RowSet): void {
    const code = this.exports.rt_entities_remove(this.world, rows.rowsAddress);
    if (code !== 0) throw this.core.error(code, 'Cannot remove one of the entities');
  }

  isAlive(entity: number): boolean {
    return this.exports.rt_entity_alive(this.world, asRow(entity)) !== 0;
  }

  count(): number {
    return this.exports.rt_entity_count(this.world);
  }

  handle(entity: number): bigint {
    return BigInt.asUintN(64, this.exports.rt_entity_handle(this.world, asRow(entity)));
  }

  resolve(handle: bigint): number {
    // WebAssembly would keep the low 64 bits of a larger number, which could be a real handle.
    return BigInt.asUintN(64, handle) === handle ? this.exports.rt_entity_resolve(this.world, handle) : -1;
  }

  /** A handle goes into a payload and out as two words, because a bigint would be garbage. */
  writeHandle(view: DataView, at: number, entity: number): void {
    view.setInt32(at, this.exports.rt_entity_handle_word(this.world, asRow(entity), 0), true);
    view.setInt32(at + 4, this.exports.rt_entity_handle_word(this.world, asRow(entity), 1), true);
  }

  resolveAt(view: DataView, at: number): number {
    return this.exports.rt_entity_resolve_words(
      this.world,
      view.getInt32(at, true),
      view.getInt32(at + 4, true),
    );
  }

  version(entity: number): number {
    return this.isAlive(entity) ? this.versions[entity] : 0;
  }

  addComponent(entity: number, component: number): void {
    const code = this.exports.rt_component_add(this.world, asRow(entity), component);
    if (code !== 0)
      throw this.core.error(code, `Cannot add ${this.core.records[component].name} to entity ${entity}`);
  }

  removeComponent(entity: number, component: number): boolean {
    return this.exports.rt_component_remove(this.world, asRow(entity), component) !== 0;
  }

  hasComponent(entity: number, component: number): boolean {
    return this.exports.rt_component_has(this.world, asRow(entity), component) !== 0;
  }

  addComponentToAll(rows: RowSet, component: number): void {
    this.core.check(this.exports.rt_component_add_all(this.world, rows.rowsAddress, component));
  }

  removeComponentFromAll(rows: RowSet, component: number): void {
    this.core.check(this.exports.rt_component_remove_all(this.world, rows.rowsAddress, component));
  }

  copyComponent(source: number, rows: RowSet, component: number): void {
    this.core.check(this.exports.rt_component_copy(this.world, source, rows.rowsAddress, component));
  }

  getReference(record: number, field: number, row: number, element: number): number {
    return this.exports.rt_reference_get(this.world, record, field, asRow(row), asRow(element));
  }

  setReference(record: number, field: number, row: number, element: number, target: number): void {
    const code = this.exports.rt_reference_set(
      this.world,
      record,
      field,
      asRow(row),
      asRow(element),
      asRow(target),
    );
    if (code === 0) return;
    const { name, fields } = this.core.records[record];
    throw this.core.error(
      code,
      `Cannot point ${name}.${fields[field].name} of row ${row} at entity ${target}`,
    );
  }

  retain(entity: number): void {
    const code = this.exports.rt_entity_retain(this.world, asRow(entity));
    if (code !== 0) throw this.core.error(code, `Cannot retain entity ${entity}`);
  }

  release(entity: number): void {
    const code = this.exports.rt_entity_release(this.world, asRow(entity));
    if (code !== 0) throw this.core.error(code, `Cannot release entity ${entity}`);
  }

  strongCount(entity: number): number {
    return this.exports.rt_entity_strong_count(this.world, asRow(entity));
  }

  findCycles(): Int32Array {
    this.cycleList ??= this.newList();
    return this.cycleList.take(this.exports.rt_ownership_cycles(this.world, this.cycleList.address));
  }

  private newList(): RowList {
    return new RowList(this.core.buffer, this.core.allocScratch(this.core.rowCount * 4));
  }

  private cannotCreate(code: number, what: string, shard: number): Error {
    const rows: number | undefined = this.core.settings.shards[shard];
    const size = rows === undefined ? '' : `, which has ${rows} rows`;
    return this.core.error(code, `Cannot create ${what} in shard ${shard}${size}`);
  }
}
