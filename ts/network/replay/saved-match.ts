import { strFromU8 } from 'fflate';
import { RetickError } from '../../../bindings/errors.js';
import { CoreState } from '../../../bindings/rollback/state.js';
import { reservesOf } from '../../../schema/model.js';
import { ECSConfig } from '../../simulation/config.js';
import { Control, type LogEntry, SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import type { PropertyPayloads } from '../../simulation/inputs/properties.js';
import { decodeProperties } from '../replication/stored-properties.js';
import { badFile } from './file-errors.js';
import { InputTranslator } from '../replication/input-translator.js';
import { uint32At } from './record-file.js';
import type { Replay } from './replay.js';
import { StateConverter, type WorldShape } from './state-converter.js';
import { expectLoadedTick, type StoredState } from './stored-state.js';

/** Where a snapshot's header says whether it is of the whole world. */
const FULL_FLAG_OFFSET = 28;

/** A match to go on with, in the terms of today's schema. Nobody is present at its end. */
export interface SavedMatch {
  /** Absent if the log goes on from what `setup` leaves. */
  readonly state?: Uint8Array;
  readonly firstTick: number;
  readonly lastTick: number;
  readonly entries: readonly LogEntry[];
  /** A snapshot's. A save has its own among the relay's notes. */
  readonly properties?: PropertyPayloads;
}

export function isSnapshot(bytes: Uint8Array): boolean {
  return strFromU8(bytes.subarray(0, 4), true) === 'RTSN';
}

export async function matchOfSnapshot(
  snapshot: Uint8Array,
  shape: WorldShape,
  dropped: readonly string[],
): Promise<SavedMatch> {
  const world = await StateConverter.open(shape, snapshot.length);
  const stored = world.restore(snapshot, dropped);
  if (uint32At(snapshot, FULL_FLAG_OFFSET) !== 1)
    throw badFile('The snapshot is of a part of a world. Capture it with no `relevant` or `viewer`.');
  const { tick } = world.view;
  const { payloads: properties } = decodeProperties(stored, shape.schema, dropped);
  const state = world.export(dropped.includes('$heap'));
  return { state, firstTick: tick, lastTick: tick, entries: [], properties };
}

/** Goes on from a recording's end: one of its states or its `setup`, and the inputs since. */
export async function matchOfReplay(
  replay: Replay,
  from: StoredState | undefined,
  shape: WorldShape,
  dropped: readonly string[],
): Promise<SavedMatch> {
  const { firstTick, state, presentSlots } = await convertState(replay, from, shape, dropped);
  const translator = new InputTranslator(replay.schema, shape.schema);
  const entries = translator.entries(replay.inputsAfter(firstTick));
  translator.approve(dropped);
  const { maxPlayers } = new ECSConfig(shape.config);
  const present = new Set(presentSlots);
  for (const { slot, type } of entries) {
    if (type === Control.Join) present.add(slot);
    if (type === Control.Leave) present.delete(slot);
    if (slot < maxPlayers || slot === SERVER_SLOT) continue;
    throw new RetickError('SnapshotLoss', `Slot ${slot} has saved inputs, and maxPlayers is ${maxPlayers}.`);
  }
  const lastTick = replay.lastTick + Number(present.size > 0);
  for (const slot of present)
    entries.push({ tick: lastTick, slot, type: Control.Leave, seq: 0, payload: new Uint8Array(0) });
  return { state, firstTick, lastTick, entries };
}

async function convertState(
  replay: Replay,
  stored: StoredState | undefined,
  shape: WorldShape,
  dropped: readonly string[],
): Promise<{ firstTick: number; state?: Uint8Array; presentSlots: number[] }> {
  if (!stored) return { firstTick: replay.firstTick, presentSlots: [] };
  const bytes = stored.unpack();
  let world = await StateConverter.open(replay, bytes.length);
  world.view.load(bytes);
  expectLoadedTick(stored.tick, world.view);
  if (layoutOf(replay) !== layoutOf(shape)) {
    const source = world;
    world = await StateConverter.open(shape, bytes.length);
    world.convert(source, dropped);
  }
  const state = world.export(dropped.includes('$heap') || CoreState.isHeapOptional(bytes));
  return { firstTick: stored.tick, state, presentSlots: world.presentSlots };
}

function layoutOf({ schema, config }: WorldShape): string {
  const { maxPlayers, shards } = new ECSConfig(config);
  return JSON.stringify([schema.hash, maxPlayers, shards, reservesOf(schema)]);
}
