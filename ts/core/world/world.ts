import type { Core } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import { EntityStore } from '../../../bindings/world/entity-store.js';
import type { Schema } from '../../../schema/model.js';
import type { ECSConfig } from '../config.js';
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

type Section = 'components' | 'singletons' | 'playerResources' | 'inputs' | 'signals' | 'filters';

/** The place of a generated class in its section of the schema. */
export function placeInSchema(schema: Schema, section: Section, Generated: object): number {
  const { schemaName, name } = (Generated ?? {}) as Partial<SchemaClass> & { readonly name?: string };
  const place = schema[section].findIndex((record) => record.name === schemaName);
  if (place >= 0) return place;
  const what = schemaName ?? name ?? 'That';
  throw new RetickError(
    'NotInSchema',
    `${what} is not among the ${section} of this game's schema. Is it generated from another ecs.yaml, or an older one?`,
  );
}

/** One simulation's memory, and the one instance of each class that works on it. */
export class World {
  readonly schema: Schema;
  readonly store: EntityStore;
  /** Changes whenever a tick begins, ends or is undone, and when a state is restored or loaded. */
  epoch = 0;
  /** Whether systems are running. */
  inTick = false;
  /** Is told of each instance that injection builds. */
  onBuilt: (instance: object) => void = () => {};
  private readonly instances = new Map<unknown, object>();
  private readonly building: Class[] = [];

  constructor(
    readonly core: Core,
    readonly config: ECSConfig,
  ) {
    this.schema = core.schema;
    this.store = new EntityStore(core);
  }

  /** Makes `get` answer with an instance, for its class and each class that it extends. */
  provide(instance: object): void {
    for (
      let kind: unknown = instance.constructor;
      kind !== Function.prototype;
      kind = Object.getPrototypeOf(kind)
    ) {
      this.instances.set(kind, instance);
    }
  }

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
