import { Constants } from '../../../bindings/constants.js';
import type { Core } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import { cMayWrite } from '../../../bindings/world/c-writes.js';
import { EntityStore } from '../../../bindings/world/entity-store.js';
import type { CoreFilter } from '../../../bindings/world/filter.js';
import { Loops } from '../../../bindings/world/filter-iterator.js';
import type { Schema } from '../../../schema/model.js';
import type { ECSConfig } from '../config.js';
import type { Filter } from './filter.js';
import { dependenciesOf, type Class } from './injection.js';

/** A class generated from a name in the schema. */
export interface SchemaClass<T = unknown> {
  readonly schemaName: string;
  readonly prototype: T;
}

/** Marks the classes that are built from the world rather than from injected dependencies. */
export abstract class WorldBound {}

/** A part of the engine that systems can ask for. Each runner builds one, when it is first asked for. */
export abstract class WorldService extends WorldBound {
  constructor(protected readonly world: World) {
    super();
  }
}

type Section =
  'components' | 'singletons' | 'playerResources' | 'tables' | 'grids' | 'inputs' | 'signals' | 'filters';

/** The place of a generated class in its section of the schema. */
export function placeInSchema(schema: Schema, section: Section, Generated: object): number {
  const { schemaName, name } = (Generated ?? {}) as Partial<SchemaClass> & { readonly name?: string };
  const place = (schema[section] ?? []).findIndex((record) => record.name === schemaName);
  if (place >= 0) return place;
  const what = schemaName ?? name ?? 'That';
  throw new RetickError(
    'NotInSchema',
    `${what} is not among the ${section} of this game's schema. Is it generated from another ecs.yaml, or an older one?`,
  );
}

/** One simulation's memory, and the one instance of each class that works on it. To a game it is opaque. */
export class World {
  /** @internal */
  readonly core: Core;
  /** @internal */
  readonly config: ECSConfig;
  /** @internal */
  readonly schema: Schema;
  /** @internal */
  readonly store: EntityStore;
  /** @internal */
  readonly constants = new Constants();
  /** @internal */
  readonly loops: Loops;
  /** @internal Every filter and query so far. */
  readonly filters: Filter[] = [];
  /** @internal An index that was built under another number is out of date. */
  epoch = 0;
  /** @internal Whether systems are running. */
  inTick = false;
  /** @internal The tick and fraction at which the last frame's entities were drawn. */
  shownAt = 0;
  /** @internal Makes a physics engine's next query read the columns again. */
  refreshPhysics: () => void = () => {};
  /** @internal Is told of each instance that injection builds, and of each query. */
  onBuilt: (instance: object) => void = () => {};
  private readonly instances = new Map<unknown, object>();
  private readonly building: Class[] = [];

  /** @internal */
  constructor(core: Core, config: ECSConfig) {
    this.core = core;
    this.config = config;
    this.schema = core.schema;
    this.store = new EntityStore(core, this.constants);
    this.loops = new Loops(core, this.constants);
    // TypeScript gets a component's columns from its instance, which says when it first gives them out.
    core.schema.components.forEach(({ name }, component) =>
      this.store.lend(component, cMayWrite(core, name)),
    );
  }

  /** @internal For each moment that clients reach by different ways: a tick's start, boundary and end, a restore or a load. */
  expireIndices(): void {
    this.epoch = (this.epoch + 1) & 0x3fff_ffff;
  }

  /** @internal */
  notePosesWritten(): void {
    this.expireIndices();
    this.refreshPhysics();
  }

  /** @internal Another runner's filter or component has addresses that mean something else in this memory. */
  owns(service: WorldService): boolean {
    return service?.['world'] === this;
  }

  /** @internal Checks what a game gave as a filter. */
  membersOf(filter: Filter): CoreFilter {
    if (this.owns(filter) && filter.members) return filter.members;
    throw new RetickError('BadValue', "Expected one of this runner's filters: the instance, not its class.");
  }

  /** @internal Makes `get` answer with an instance, for its class and each class that it extends. */
  provide(instance: object): void {
    for (
      let kind: unknown = instance.constructor;
      kind !== Function.prototype;
      kind = Object.getPrototypeOf(kind)
    ) {
      this.instances.set(kind, instance);
    }
  }

  /** @internal */
  get<T extends object>(Wanted: Class<T>): T {
    return (this.instances.get(Wanted) ?? this.build(Wanted)) as T;
  }

  private build(Wanted: Class): object {
    if (typeof Wanted !== 'function') {
      throw new RetickError(
        'BadDependency',
        `Expected a class, not ${String(Wanted)}. An import cycle can cause this.`,
      );
    }
    if (this.building.includes(Wanted)) {
      const cycle = [...this.building.slice(this.building.indexOf(Wanted)), Wanted].map(({ name }) => name);
      throw new RetickError('BadDependency', `These classes depend on each other: ${cycle.join(' → ')}.`);
    }
    this.building.push(Wanted);
    try {
      const fromWorld = Wanted.prototype instanceof WorldBound;
      const args = fromWorld ? [this] : dependenciesOf(Wanted).map((dependency) => this.get(dependency));
      const instance = Reflect.construct(Wanted, args) as object;
      this.onBuilt(instance);
      this.instances.set(Wanted, instance);
      return instance;
    } finally {
      this.building.pop();
    }
  }
}
