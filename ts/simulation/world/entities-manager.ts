import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { EntityStore } from '../../../bindings/world/entity-store.js';
import type { AnyComponent, ComponentClass, ValuesOf } from './component.js';
import type { Init } from './fields.js';
import type { Filter } from './filter.js';
import type { Prefab, PrefabPart } from './prefab.js';
import { Query } from './query.js';
import { WorldService, type World } from './world.js';

/** A component's class, or its injected instance, which saves looking it up. */
export type ComponentRef<C extends AnyComponent = AnyComponent> = ComponentClass<C> | C;

export type ComponentsOf<Refs extends readonly ComponentRef[]> = {
  readonly [Place in keyof Refs]: Refs[Place] extends ComponentClass<infer C>
    ? C
    : Extract<Refs[Place], AnyComponent>;
};

/** Creates and removes entities and their components. An entity is its row number. */
export class EntitiesManager extends WorldService {
  private readonly store: EntityStore;
  private readonly queries = new Map<string, Query>();

  constructor(world: World) {
    super(world);
    this.store = world.store;
  }

  /** How many entities are alive. */
  get count(): number {
    return this.store.count();
  }

  /** @internal `versionOf` by row, for loops over entities that are known to be alive. */
  get versions(): Readonly<Uint32Array> {
    return this.store.versions;
  }

  /** Takes the shard's lowest free row, and throws if it has none. */
  createEntity(prefab?: Prefab, shard = 0): number {
    const entity = this.store.create(shard);
    if (prefab) this.insert(entity, prefab);
    return entity;
  }

  /** The same, but gives -1 if the shard is full. */
  tryCreateEntity(prefab?: Prefab, shard = 0): number {
    const entity = this.store.tryCreate(shard);
    if (prefab && entity >= 0) this.insert(entity, prefab);
    return entity;
  }

  /** Creates `count` entities, or throws and creates none. The array is valid until the next `spawn`. */
  spawn(prefab: Prefab, count: number, shard = 0): Int32Array {
    if (!Number.isInteger(count) || count < 0)
      throw new RetickError('BadValue', `Cannot spawn ${count} entities.`);
    const entities = this.store.createMany(shard, count);
    if (count === 0) return entities;
    const { parts } = prefab;
    let varied = false;
    for (let i = 0; i < parts.length; i++) {
      this.addToSpawned(entities[0], parts[i]);
      varied ||= parts[i].valuesAt !== undefined;
    }
    // Last, and over a copy, because the game's functions may spawn too.
    return varied ? this.writeEach(entities.slice(), parts) : entities;
  }

  /** Gives an entity each component of a prefab, and writes the values that it lists. */
  insert(entity: number, prefab: Prefab): void {
    for (let i = 0; i < prefab.parts.length; i++) {
      const { Kind, values, valuesAt } = prefab.parts[i];
      this.addComponent(entity, Kind, valuesAt ? valuesAt(0) : values);
    }
  }

  /** False if it was dead already. An entity that is strongly referenced cannot be removed. */
  removeEntity(entity: number): boolean {
    return this.store.remove(entity);
  }

  /** Removes every member of a filter. */
  removeAll(filter: Filter): void {
    this.store.removeAll(this.world.membersOf(filter));
  }

  /** Adds the component with its defaults, unless the entity has it, and then writes `values`. */
  addComponent<C extends AnyComponent>(
    entity: number,
    component: ComponentRef<C>,
    values?: Init<ValuesOf<C>>,
  ): void {
    if (values) this.ownInstance(component).set(entity, values);
    else this.store.addComponent(entity, this.idOf(component));
  }

  /** False if the entity did not have it. */
  removeComponent(entity: number, component: ComponentRef): boolean {
    return this.store.removeComponent(entity, this.idOf(component));
  }

  hasComponent(entity: number, component: ComponentRef): boolean {
    return this.store.hasComponent(entity, this.idOf(component));
  }

  addComponentToAll(filter: Filter, component: ComponentRef): void {
    this.store.addComponentToAll(this.world.membersOf(filter), this.idOf(component));
  }

  removeComponentFromAll(filter: Filter, component: ComponentRef): void {
    this.store.removeComponentFromAll(this.world.membersOf(filter), this.idOf(component));
  }

  isAlive(entity: number): boolean {
    return this.store.isAlive(entity);
  }

  /** A name for this entity that no later one in its row shares; 0n if it is not alive. */
  handle(entity: number): bigint {
    return this.store.handle(entity);
  }

  /** The row of the entity that a handle names, or -1 if that is not alive. */
  resolve(handle: bigint): number {
    return this.store.resolve(handle);
  }

  /** The version in the entity's handle; 0 if it is not alive. */
  versionOf(entity: number): number {
    return this.store.version(entity);
  }

  /** Holds a strong reference that is in no field. When the last one goes, the entity despawns at the boundary. */
  retain(entity: number): void {
    this.store.retain(entity);
  }

  release(entity: number): void {
    this.store.release(entity);
  }

  /** The `owned` fields that name the entity, and its retains. */
  strongCount(entity: number): number {
    return this.store.strongCount(entity);
  }

  /** The entities that own themselves through others, and all that those own. None of them will ever despawn. */
  findOwnershipCycles(): number[] {
    return Array.from(this.store.findCycles());
  }

  /** A filter that the schema does not declare. The same components give the same query again. */
  query<const Refs extends readonly ComponentRef[]>(
    include: Refs,
    options: { readonly exclude?: readonly ComponentRef[] } = {},
  ): Query<ComponentsOf<Refs>> {
    checkOptionKeys('query', options, { exclude: true });
    const included = include.map((component) => this.ownInstance(component));
    const excluded = (options.exclude ?? []).map((component) => this.instance(component));
    const key = [included, excluded].map((components) => components.map(({ id }) => id).join()).join('/');
    if (!this.queries.has(key)) {
      const query = new Query(this.world, included, excluded);
      this.world.onBuilt(query);
      this.queries.set(key, query);
    }
    return this.queries.get(key) as unknown as Query<ComponentsOf<Refs>>;
  }

  private addToSpawned(first: number, { Kind, values }: PrefabPart): void {
    const component = this.instance(Kind);
    if (!values) return this.store.addComponentToAll(this.store.created, component.id);
    component.set(first, values);
    this.store.copyComponent(first, this.store.created, component.id);
  }

  private writeEach(entities: Int32Array, parts: readonly PrefabPart[]): Int32Array {
    for (const { Kind, valuesAt } of parts) {
      const component = this.instance(Kind);
      for (let i = 0; valuesAt && i < entities.length; i++) component.set(entities[i], valuesAt(i));
    }
    return entities;
  }

  /** For where more than the component's number is used. */
  private ownInstance<C extends AnyComponent>(component: ComponentRef<C>): C {
    const found = this.instance(component);
    if (this.world.owns(found)) return found;
    throw new RetickError('BadValue', `This ${found.constructor.name} belongs to another runner.`);
  }

  private instance<C extends AnyComponent>(component: ComponentRef<C>): C {
    const found = typeof component === 'object' ? component : this.world.get(component);
    if (found?.refs === undefined)
      throw new RetickError('NotInSchema', `${found?.constructor.name} is not a component.`);
    return found;
  }

  private idOf(component: ComponentRef): number {
    return this.instance(component).id;
  }
}
