import type { ECSRunner } from 'retick';
import { EntityInstances, EntityViews } from 'retick/three';
import type { Scene, Vector3 } from 'three';
import {
  Balls,
  Character,
  Crates,
  Hero,
  Heroes,
  Home,
  Platforms,
  RigidBody,
  Star,
  Stars,
  Transform3d,
} from '../game/gen/core.js';
import { createBall, createCrates, createPlatform, createStar, HeroModel } from './art.js';
import { colorOf } from './players.js';

const KICK_SHOWN_TICKS = 14;

export interface Actors {
  update(elapsedMs: number): void;
  /** Where this page's player is drawn. A spectator follows the first one. */
  focus(): Vector3 | undefined;
  dispose(): void;
}

/** A model for each entity, drawn between its ticks, and eased through the corrections of a rollback. */
export function addActors(parent: Scene, runner: ECSRunner): Actors {
  const { slot, kickTick } = runner.get(Hero).unsafe;
  const { points, backTick } = runner.get(Star).unsafe;
  const { velocityX, velocityZ } = runner.get(RigidBody).unsafe;
  const { onGround } = runner.get(Character).unsafe;
  const pose = { ...runner.get(Transform3d).unsafe, teleports: runner.get(Home).unsafe.returns };

  const heroes = new EntityViews(runner, {
    filter: runner.get(Heroes),
    parent,
    pose,
    identity: (hero) => slot[hero],
    create: (hero) => new HeroModel(colorOf(slot[hero])),
    update(model, hero, elapsedMs) {
      const sinceKick = runner.Simulation.tick - kickTick[hero];
      const kick = kickTick[hero] > 0 ? Math.max(1 - sinceKick / KICK_SHOWN_TICKS, 0) : 0;
      model.animate(
        elapsedMs / 1000,
        Math.hypot(velocityX[hero], velocityZ[hero]),
        onGround[hero] === 1,
        kick,
      );
    },
  });
  const stars = new EntityViews(runner, {
    filter: runner.get(Stars),
    parent,
    pose,
    create: (star) => createStar(points[star] > 1 ? 2 : 1.2),
    update(model, star) {
      const phase = performance.now() / 500 + star;
      model.visible = runner.Simulation.tick >= backTick[star];
      model.rotation.set(0, phase, 0);
      model.position.y += Math.sin(phase) / 10;
    },
  });
  const crates = createCrates();
  parent.add(crates);
  const all = [
    heroes,
    stars,
    new EntityViews(runner, { filter: runner.get(Balls), parent, pose, create: createBall }),
    new EntityViews(runner, { filter: runner.get(Platforms), parent, pose, create: createPlatform }),
    // However many crates there are, they take one draw call.
    new EntityInstances(runner, { filter: runner.get(Crates), mesh: crates, pose }),
  ];

  return {
    update: (elapsedMs) => all.forEach((views) => views.update(elapsedMs)),
    focus() {
      const { entities } = runner.get(Heroes);
      const own = entities.find((hero) => slot[hero] === runner.InputProviderInstance.playerSlot);
      return heroes.get(own ?? entities[0])?.position;
    },
    dispose: () => all.forEach((views) => views.dispose()),
  };
}
