// Characters that run and jump between walls, over a hill and some steps, and see only what is near.
import { AbstractInputProvider, EntitiesManager, type GameModule, Prefab, StaticData } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import type { RefereeRules } from 'retick/replication';
import * as gen from './gen/core.js';

export const WALL_X = 12;
const SIGHT = 9;
const data = { tuning: { speed: 6, jumpSpeed: 6 } };

class JoinSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, gen.Player];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: gen.Player,
  ) {}

  update(tick: number): void {
    const { inputs, entities, player } = this;
    for (const { data: left } of inputs.collectTickRPCs(tick, gen.PlayerLeft))
      entities.removeEntity(player.hero.get(left.slot));
    for (const { data: joined } of inputs.collectTickRPCs(tick, gen.PlayerJoined)) {
      const hero = Prefab.create()
        .with(gen.Transform2d, { positionX: -joined.slot, positionY: 2 })
        .with(gen.RigidBody, { type: gen.BodyType.Kinematic, shapes: [Shape.box(0.3, 0.5)] })
        .with(gen.Character, { stepHeight: 0.25 })
        .with(gen.Ownership, joined);
      player.hero.set(joined.slot, entities.createEntity(hero));
    }
  }
}

class RunSystem {
  static readonly predicted = true;
  static readonly inject = [
    AbstractInputProvider,
    Physics,
    gen.Player,
    gen.RigidBody,
    gen.Character,
    StaticData,
  ];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly physics: Physics,
    private readonly player: gen.Player,
    private readonly bodies: gen.RigidBody,
    private readonly characters: gen.Character,
    private readonly statics: StaticData<typeof data>,
  ) {}

  update(tick: number): void {
    const { velocityX, velocityY } = this.bodies.unsafe;
    const { speed, jumpSpeed } = this.statics.get('tuning');
    for (const { meta } of this.inputs.collectTickRPCs(tick, gen.Jump)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero >= 0 && this.characters.unsafe.onGround[hero]) velocityY[hero] = jumpSpeed;
    }
    for (const { meta, data: run } of this.inputs.collectTickRPCs(tick, gen.Run)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero < 0) continue;
      velocityX[hero] = run.x * speed;
      this.physics.move(hero);
    }
  }
}

function solid(positionX: number, positionY: number, shape: Shape): Prefab {
  return Prefab.create()
    .with(gen.Transform2d, { positionX, positionY })
    .with(gen.RigidBody, { type: gen.BodyType.Static, shapes: [shape] });
}

const HILL = [
  { x: -2, y: 0 },
  { x: 0, y: 0.8 },
  { x: 2, y: 0 },
];
const LEVEL = [
  ...Array.from({ length: WALL_X + 1 }, (_, tile) => solid(2 * tile - WALL_X, -0.5, Shape.box(1, 0.5))),
  ...[-WALL_X, WALL_X].map((x) => solid(x, 4, Shape.box(0.5, 4))),
  solid(5, 0, Shape.chain(HILL)),
  solid(-6, 0.1, Shape.box(1.5, 0.1)),
  solid(-6, 0.3, Shape.box(0.7, 0.1)),
];

const referee: RefereeRules = {
  relevance(runner) {
    const [bodies, player] = [runner.get(gen.Bodies), runner.get(gen.Player)];
    const { positionX: x } = runner.get(gen.Transform2d).unsafe;
    return (slot, relevant) => {
      const eye = player.hero.get(slot);
      if (eye < 0) return;
      for (const body of bodies) if (Math.abs(x[body] - x[eye]) < SIGHT) relevant.add(body);
    };
  },
};

export const game: GameModule & { referee: RefereeRules } = {
  schema: gen.schema,
  config: { maxEntities: 64, maxPlayers: 4 },
  systems: [JoinSystem, RunSystem],
  setup: (runner) => LEVEL.forEach((prefab) => runner.get(EntitiesManager).createEntity(prefab)),
  data,
  referee,
};
