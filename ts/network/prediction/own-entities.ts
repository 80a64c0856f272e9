import { RT_EVENT_REACH_TICKS } from '../../../bindings/limits.js';
import type { CoreOverlay, Values } from '../../../bindings/replication/overlay.js';
import type { EntityStore } from '../../../bindings/world/entity-store.js';
import {
  type Birth,
  countDifferences,
  handleOf,
  OwnEntity,
  type OwnState,
  type Reference,
} from './own-state.js';

interface Found extends Values {
  readonly row: number;
  readonly handle: bigint;
}

/** What the player owns in the arena, before it is known which entity is which. */
export interface Reading {
  readonly entities: readonly Found[];
  readonly player: Values;
}

/** Predicted entities count down from here, so that no handle of theirs is ever another entity's. */
const FIRST_VERSION = 0x3fff_ffff;
const VERSION_COUNT = 2 ** 28;

/** Moves the player's state between the arena and records of it, and knows each entity again wherever it is. */
export class OwnEntities {
  /** By row: those that the arena shows. */
  readonly shown = new Map<number, OwnEntity>();
  /** By handle: those that the referee's newest tick gives the player. */
  private real = new Map<bigint, OwnEntity>();
  /** By handle: those of the state last laid or identified, dead or alive. */
  private known = new Map<bigint, OwnEntity>();
  /** Those that the referee has yet to make. */
  private readonly awaited = new Set<OwnEntity>();
  private birthCount = 0;

  constructor(
    private readonly overlay: CoreOverlay,
    private readonly store: EntityStore,
  ) {}

  /** An entity that the player has given away is still predicted, until the referee agrees. */
  read(slot: number): Reading {
    const { overlay, store } = this;
    const rows = overlay.rowsOwnedBy(slot);
    for (const row of this.shown.keys())
      if (store.isAlive(row) && overlay.ownerOf(row) !== slot) rows.push(row);
    const entities = rows.map((row) => {
      const { bytes, references } = overlay.readEntity(row);
      return { row, handle: store.handle(row), bytes, references };
    });
    return { entities, player: overlay.readPlayer(slot) };
  }

  /** Whether the player owned an entity before the tick that was read, or after it. */
  includes(handle: bigint, { entities }: Reading): boolean {
    return this.known.has(handle) || entities.some((found) => found.handle === handle);
  }

  lift(): void {
    this.overlay.lift();
    this.shown.clear();
  }

  /** Takes the referee's newest tick from the arena. An entity that is new in it may be one that was predicted. */
  takeTruth(slot: number, tick: number): OwnState {
    const reading = this.read(slot);
    const newcomers = reading.entities.filter(({ handle }) => !this.real.has(handle));
    if (newcomers.length > 0 || reading.entities.length < this.real.size)
      this.renew(reading, newcomers, tick);
    for (const entity of this.awaited)
      if (!entity.birth || entity.birth.tick + RT_EVENT_REACH_TICKS <= tick) this.awaited.delete(entity);
    return stateOf(reading, (this.known = this.real));
  }

  /** Takes what a predicted tick left, once it has been lifted. A new entity may be one that a correction lost. */
  takePrediction(reading: Reading, tick: number): OwnState {
    const newborn: Found[] = [];
    for (const found of reading.entities) {
      const { handle, row } = found;
      if (this.known.has(handle)) continue;
      if (this.store.resolve(handle) >= 0) this.known.set(handle, new OwnEntity(handle, row));
      else newborn.push(found);
    }
    if (newborn.length > 0) this.noteBirths(newborn, tick);
    return stateOf(reading, this.known);
  }

  /** The predicted ticks are about to run again. */
  loseBirths(): void {
    for (const { birth } of this.awaited) (birth as Birth).isLost = true;
  }

  /** Names an entity of the state last laid or taken so that it can still be found when it has moved. */
  readonly referenceTo = (handle: bigint): Reference => this.known.get(handle) ?? handle;

  /** Writes a state over the referee's tick. */
  lay({ entities, player }: OwnState, slot: number): void {
    const { overlay, store, shown } = this;
    overlay.open();
    // An entity keeps its row for as long as no delta wants it.
    const displaced: OwnEntity[] = [];
    for (const entity of entities.keys()) {
      if (entity.birth && store.isAlive(entity.row)) displaced.push(entity);
      else if (entity.birth) this.spawn(entity, entity.birth);
      else if (store.resolve(entity.handle) >= 0) shown.set(entity.row, entity);
    }
    for (const entity of displaced) this.spawn(entity, entity.birth as Birth);
    for (const entity of this.real.values()) if (!entities.has(entity)) overlay.evict(entity.row);

    this.known = new Map();
    for (const [row, entity] of shown) {
      this.known.set(entity.handle, entity);
      overlay.writeEntity(row, withHandles(entities.get(entity) as Values<Reference>));
    }
    overlay.writePlayer(slot, withHandles(player));
    overlay.close();
  }

  private renew({ entities }: Reading, newcomers: readonly Found[], tick: number): void {
    const previous = this.real;
    const confirmed = this.match(newcomers, tick, [...this.awaited]);
    this.real = new Map();
    for (const found of entities) {
      const { handle, row } = found;
      const entity = previous.get(handle) ?? confirmed.get(found) ?? new OwnEntity(handle, row);
      this.real.set(handle, Object.assign(entity, { handle, row, birth: undefined }));
    }
  }

  private spawn(entity: OwnEntity, { version }: Birth): void {
    const row = this.overlay.spawn(entity.row, version);
    if (row >= 0) this.shown.set(row, Object.assign(entity, { row, handle: this.store.handle(row) }));
  }

  private noteBirths(newborn: readonly Found[], tick: number): void {
    const lost = [...this.awaited].filter(({ birth }) => birth?.isLost);
    const returned = this.match(newborn, tick, lost);
    for (const found of newborn) {
      const entity = returned.get(found) ?? new OwnEntity(found.handle, found.row);
      const version = entity.birth?.version ?? FIRST_VERSION - (this.birthCount++ % VERSION_COUNT);
      entity.birth = { tick, bytes: found.bytes, version, isLost: false };
      this.awaited.add(entity);
      this.known.set(found.handle, entity);
    }
  }

  /** Pairs new entities with predicted ones: first those that are just alike, and then by tick and likeness. */
  private match(newcomers: readonly Found[], tick: number, candidates: OwnEntity[]): Map<Found, OwnEntity> {
    const pairs = new Map<Found, OwnEntity>();
    for (const mostDistance of [0, Number.MAX_VALUE]) {
      for (const found of newcomers) {
        if (pairs.has(found)) continue;
        let [best, least] = [-1, Infinity];
        for (let place = 0; place < candidates.length && least > 0; place++) {
          const distance = this.distance(found, tick, candidates[place].birth as Birth);
          if (distance < least) [best, least] = [place, distance];
        }
        if (least <= mostDistance) pairs.set(found, candidates.splice(best, 1)[0]);
      }
    }
    return pairs;
  }

  /** The referee's other systems may have added components. A tick counts for more than all the values. */
  private distance({ bytes }: Found, tick: number, birth: Birth): number {
    const ticks = Math.abs(tick - birth.tick);
    if (ticks > RT_EVENT_REACH_TICKS || !this.overlay.hasComponentsOf(bytes, birth.bytes)) return Infinity;
    return ticks + countDifferences(bytes, birth.bytes) / (bytes.length + 1);
  }
}

function withEntities(values: Values, known: ReadonlyMap<bigint, OwnEntity>): Values<Reference> {
  const { bytes, references } = values;
  if (references.length === 0) return values;
  return { bytes, references: references.map((handle) => known.get(handle) ?? handle) };
}

function stateOf(reading: Reading, known: ReadonlyMap<bigint, OwnEntity>): OwnState {
  const entities = new Map<OwnEntity, Values<Reference>>();
  for (const found of reading.entities)
    entities.set(known.get(found.handle) as OwnEntity, withEntities(found, known));
  return { entities, player: withEntities(reading.player, known) };
}

function withHandles({ bytes, references }: Values<Reference>): Values {
  return { bytes, references: references.map(handleOf) };
}
