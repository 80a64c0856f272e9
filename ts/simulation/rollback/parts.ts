import type { Core } from '../../../bindings/core.js';
import { InputLog } from '../../../bindings/rollback/input-log.js';
import { Sanitiser } from '../../../bindings/rollback/sanitiser.js';
import { CoreState } from '../../../bindings/rollback/state.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import type { ECSConfig } from '../config.js';
import { Caches, DerivedCache } from '../data/derived-cache.js';
import { BotInputs } from '../inputs/bot-inputs.js';
import { InputCodec } from '../inputs/input-codec.js';
import { InputOutbox } from '../inputs/input-outbox.js';
import { RPCReader } from '../inputs/rpc-reader.js';
import { Schedule } from '../phases/schedule.js';
import { SignalBus } from './signal-bus.js';
import { Signal } from '../world/signal.js';
import { Filter } from '../world/filter.js';
import { OutsideState, OutsideStates } from '../world/outside-state.js';
import { World } from '../world/world.js';

/** What a runner and its simulation are made of. */
export interface Parts {
  readonly world: World;
  readonly timeline: Timeline;
  readonly state: CoreState;
  readonly log: InputLog;
  readonly codec: InputCodec;
  readonly reader: RPCReader;
  readonly outbox: InputOutbox;
  readonly signals: SignalBus;
  readonly schedule: Schedule;
  readonly caches: Caches;
  readonly outside: OutsideStates;
}

export function assembleParts(core: Core, config: ECSConfig): Parts {
  const world = new World(core, config);
  const timeline = new Timeline(core);
  const log = new InputLog(core);
  const codec = new InputCodec(core.schema, Sanitiser.within(core), world.store);
  const reader = new RPCReader(log, codec, timeline);
  const schedule = new Schedule(world, timeline, reader);
  const signals = new SignalBus(world, schedule);
  const caches = new Caches();
  const outside = new OutsideStates(world);
  world.provide(outside);
  schedule.onHarvestError = (error) => signals.defer(error);
  world.onBuilt = (instance) => {
    if (instance instanceof Signal) signals.connect(instance);
    if (instance instanceof Filter) world.filters.push(instance);
    if (instance instanceof DerivedCache) caches.add(instance as DerivedCache<unknown, never>);
    if (instance instanceof OutsideState) outside.add(instance);
    if (instance instanceof BotInputs) {
      instance.connect(log, codec);
      schedule.addFirst('BotInputs', instance);
    }
  };
  const outbox = new InputOutbox(world, codec);
  return {
    world,
    timeline,
    state: new CoreState(core),
    log,
    codec,
    reader,
    outbox,
    signals,
    schedule,
    caches,
    outside,
  };
}
