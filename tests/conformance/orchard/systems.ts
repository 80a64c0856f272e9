import { AbstractInputProvider, ECSSystem, EntitiesManager, PRNG, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import {
  Basket,
  Picker,
  PickerFilter,
  PlayerJoined,
  PlayerLeft,
  Shake,
  Soaked,
  Spot,
  Umbrella,
  Walk,
} from './gen/core.js';
import { EchoSignal, HarvestSignal } from './signals.js';

@ECSSystem()
export class GateSystem implements IECSSystem {
  constructor(
    private readonly _inputs: AbstractInputProvider,
    private readonly _entities: EntitiesManager,
    private readonly _spot: Spot,
    private readonly _picker: Picker,
    private readonly _basket: Basket,
    private readonly _echo: EchoSignal,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this._inputs.collectTickRPCs(tick, PlayerJoined)) {
      const entity = this._entities.createEntity();
      this._spot.set(entity, { positionX: 10, prevPositionX: 10 });
      this._picker.set(entity, { playerSlot: data.slot });
      this._basket.owner.set(data.playerId, data.slot * 16);
      this._echo.emit(tick, { input: 'joined', from: meta.playerSlot, seq: meta.seq, value: data.slot });
    }
    for (const { meta, data } of this._inputs.collectTickRPCs(tick, PlayerLeft)) {
      this._echo.emit(tick, { input: 'left', from: meta.playerSlot, seq: meta.seq, value: data.slot });
    }
  }
}

@ECSSystem()
export class WalkSystem implements IECSSystem {
  constructor(
    private readonly _inputs: AbstractInputProvider,
    private readonly _pickers: PickerFilter,
    private readonly _spot: Spot,
    private readonly _picker: Picker,
    private readonly _echo: EchoSignal,
  ) {}

  update(tick: number): void {
    const { playerSlot, pace } = this._picker.unsafe;
    for (const rpc of this._inputs.collectTickRPCs(tick, Walk)) {
      this._echo.emit(tick, {
        input: 'walk',
        from: rpc.meta.playerSlot,
        seq: rpc.meta.seq,
        value: rpc.data.pace,
      });
      for (const entity of this._pickers) {
        if (playerSlot[entity] !== rpc.meta.playerSlot) continue;
        pace[entity] = MathOps.clamp(rpc.data.pace, -2, 2);
        break;
      }
    }
    for (const entity of this._pickers) {
      this._spot.unsafe.prevPositionX[entity] = this._spot.unsafe.positionX[entity];
      this._spot.unsafe.positionX[entity] += pace[entity];
    }
  }
}

@ECSSystem()
export class ShakeSystem implements IECSSystem {
  constructor(
    private readonly _inputs: AbstractInputProvider,
    private readonly _prng: PRNG,
    private readonly _basket: Basket,
    private readonly _harvest: HarvestSignal,
    private readonly _echo: EchoSignal,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this._inputs.collectTickRPCs(tick, Shake)) {
      const fruit = this._prng.getRandomInt(2, 5);
      this._basket.fruit[meta.playerSlot] += fruit;
      this._harvest.emit(tick, { slot: meta.playerSlot, fruit });
      this._echo.emit(tick, { input: 'shake', from: meta.playerSlot, seq: meta.seq, value: data.tree });
    }
  }
}

@ECSSystem()
export class RainSystem implements IECSSystem {
  constructor(
    private readonly _inputs: AbstractInputProvider,
    private readonly _soaked: Soaked,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this._inputs.collectTickRPCs(tick, Umbrella)) {
      if (data.open === 0) this._soaked.emit(tick, { slot: meta.playerSlot });
    }
  }
}

export const orchard = {
  systems: [GateSystem, WalkSystem, ShakeSystem, RainSystem],
  signals: [HarvestSignal, EchoSignal],
};
