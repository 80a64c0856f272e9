// The systems of rules.c, in TypeScript.
import { AbstractInputProvider, ECSRunner, EntitiesManager, Prefab, PRNG, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Collision, type CollisionIndex } from 'retick/scene';
import {
  Fire,
  Frozen,
  Hit,
  Hull,
  Hulls,
  Launched,
  Motion,
  Moving,
  Pilot,
  Place,
  Score,
  Shot,
  Shots,
  Steer,
  Wrecks,
} from './gen/core.js';

const ROCKS = 60;
const MOVER = Prefab.create().with(Place).with(Motion);

abstract class Twin implements IECSSystem {
  static readonly inject = [ECSRunner];
  protected readonly entities: EntitiesManager;
  protected readonly place: Place['unsafe'];
  protected readonly motion: Motion['unsafe'];

  constructor(protected readonly runner: ECSRunner) {
    this.entities = runner.get(EntitiesManager);
    this.place = runner.get(Place).unsafe;
    this.motion = runner.get(Motion).unsafe;
  }

  abstract update(tick: number): void;
}

export class Populate extends Twin {
  update(): void {
    const random = this.runner.get(PRNG);
    for (let i = 0; i < ROCKS; i++) {
      const rock = this.entities.createEntity(MOVER);
      this.entities.addComponent(rock, Hull);
      if (i % 7 === 3) this.entities.addComponent(rock, Frozen);
      this.place.x[rock] = random.getFloat() * 100 - 50;
      this.place.y[rock] = random.getRandomInt(-50, 50);
      this.motion.x[rock] = MathOps.sin(i) / this.runner.config.fps;
    }
  }
}

export class Control extends Twin {
  update(tick: number): void {
    const inputs = this.runner.get(AbstractInputProvider);
    const pilots = this.runner.get(Pilot);
    for (const steer of inputs.collectTickRPCs(tick, Steer)) {
      const slot = steer.meta.playerSlot;
      if (pilots.ship.get(slot) < 0) pilots.ship.set(slot, this.entities.createEntity(MOVER));
      const ship = pilots.ship.get(slot);
      this.motion.x[ship] = steer.data.x;
      this.motion.y[ship] = steer.data.y;
      for (const { meta, data } of inputs.collectTickRPCs(tick, Fire)) {
        if (meta.playerSlot !== slot) continue;
        pilots.shots[slot]++;
        this.launch(tick, ship, data.angle + (data.wide ? data.spread[1] : 0));
      }
    }
  }

  private launch(tick: number, ship: number, angle: number): void {
    const shot = this.entities.createEntity();
    this.entities.addComponent(shot, Place, { x: this.place.x[ship], y: this.place.y[ship] });
    this.entities.addComponent(shot, Motion, { x: 2 * MathOps.cos(angle), y: 2 * MathOps.sin(angle) });
    this.entities.addComponent(shot, Shot, { owner: ship });
    this.runner.get(Launched).emit(tick, {});
  }
}

export class Move extends Twin {
  update(): void {
    const { place, motion } = this;
    for (const entity of this.runner.get(Moving)) {
      place.x[entity] += motion.x[entity];
      place.y[entity] += motion.y[entity];
      motion.heading[entity] = MathOps.atan2(motion.y[entity], motion.x[entity]);
    }
  }
}

export class Strike extends Twin {
  static readonly phase = 'simulateB';
  private readonly hulls: CollisionIndex = this.runner.get(Collision).createIndex({
    filter: this.runner.get(Hulls),
    ...this.place,
    radius: this.runner.get(Hull).unsafe.radius,
  });

  update(tick: number): void {
    const { runner, entities, place } = this;
    const score = runner.get(Score);
    const wrecks = runner.get(Wrecks);
    for (let row = 0; row < wrecks.length; row++) wrecks.unsafe.fade[row]++;
    for (const shot of runner.get(Shots)) {
      if (this.hulls.queryPoint(place.x[shot], place.y[shot]) === 0) {
        if (--runner.get(Shot).unsafe.fuel[shot] === 0) entities.removeEntity(shot);
        continue;
      }
      const [victim] = this.hulls.hits;
      const strong = entities.removeComponent(victim, Frozen);
      runner.get(Hull).getCursor(victim).trail[2] = tick;
      score.last.set(++score.hits % 2, victim);
      runner.get(Hit).emit(tick, { strong, x: place.x[shot], victim });
      const row = wrecks.push({ x: place.x[shot], victim });
      if (row === 2) wrecks.insert(1);
      if (row === 4) wrecks.swapRemove(0);
      if (row === 4) wrecks.remove(1, 2);
      entities.removeEntity(shot);
      break;
    }
  }
}
