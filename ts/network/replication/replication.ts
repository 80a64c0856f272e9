import { RetickError } from '../../../bindings/errors.js';
import { RT_OWNER_SERVER, RT_OWNER_SHARED } from '../../../bindings/limits.js';
import { CoreReplicator, type FieldPlane } from '../../../bindings/replication/replicator.js';
import { CoreRestorer } from '../../../bindings/replication/restorer.js';
import { RecordCodec, type Payload } from '../../simulation/payloads/record-codec.js';
import { Simulation } from '../../simulation/rollback/simulation.js';
import type { Signal } from '../../simulation/world/signal.js';
import type { Class } from '../../simulation/world/injection.js';
import { recordOf } from '../../simulation/world/records.js';
import { placeInSchema, WorldService, type World } from '../../simulation/world/world.js';

/** What `Ownership.slot` holds for an entity that no one player owns. */
export const Owner = { Server: RT_OWNER_SERVER, Shared: RT_OWNER_SHARED } as const;

/** One of a component's events. */
export interface ReplicatedEvent<Data> {
  /** `slot` is the sender, or for a `serverToClient` event the recipient. */
  emit(tick: number, entity: number, data: Data, slot?: number): void;
}

/** Ownership and events, for systems. It gives the same answers on the referee and on every lockstep client. */
export class Replication extends WorldService {
  /** @internal */
  declare readonly world: World;
  /** @internal */
  readonly replicator: CoreReplicator;
  /** @internal */
  readonly restorer: CoreRestorer;

  /** @internal */
  constructor(world: World) {
    super(world);
    this.replicator = CoreReplicator.of(world.core);
    this.restorer = new CoreRestorer(this.replicator);
  }

  /** A player slot, or an `Owner`. */
  ownerOf(entity: number): number {
    return this.replicator.ownerOf(entity);
  }

  /** False for an entity that a replica only shows. A predicted system's writes to one are thrown away. */
  simulates(entity: number): boolean {
    return this.world.get(Simulation).prediction?.has(entity) ?? true;
  }

  /** The number of a field of a component, singleton or player resource, for `mayWrite` and `FieldWrite`. */
  fieldId(Kind: Class, field: string): number {
    const record = recordOf(this.world, Kind);
    const id = this.replicator.fields.findIndex(
      (about) => about.record === record && about.schema.name === field,
    );
    if (id >= 0) return id;
    throw new RetickError('NoSuchField', `${this.world.core.records[record].name} has no field ${field}.`);
  }

  /** `row` is an entity, a player slot, or 0 for a singleton. */
  mayWrite(slot: number, fieldId: number, row: number): boolean {
    const field = this.replicator.fields[fieldId] as FieldPlane | undefined;
    return field !== undefined && this.replicator.mayWrite(slot, field, row);
  }

  /** Call it once, in a system's constructor. Emitting the event also emits its signal. */
  event<Data>(Component: Class, name: string, Kind: Class<Signal<Data>>): ReplicatedEvent<Data> {
    const { schema, store } = this.world;
    const componentId = placeInSchema(schema, 'components', Component);
    const component = schema.components[componentId];
    const type = placeInSchema(schema, 'signals', Kind);
    const event = component.events?.find((candidate) => candidate.name === name);
    if (event?.signal !== schema.signals[type].name) {
      const wanted = `${name} of the type ${schema.signals[type].name}`;
      throw new RetickError('NoSuchField', `${component.name} has no event ${wanted}.`);
    }
    const signal = this.world.get(Kind);
    const codec = new RecordCodec(schema.signals[type], store);
    return {
      emit: (tick, entity, data, slot = Owner.Server) => {
        if (!store.hasComponent(entity, componentId))
          throw new RetickError(
            'MissingComponent',
            `Cannot emit ${name}: entity ${entity} has no ${component.name}.`,
          );
        signal.emit(tick, data);
        codec.write(this.replicator.outgoing, data as Payload);
        this.replicator.route(entity, event, type, slot, codec.bytes);
      },
    };
  }
}
