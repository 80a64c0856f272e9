import { AbstractInputProvider, ECSSystem, EntitiesManager, StaticData } from 'retick';
import { Shape } from 'retick/physics3d';
import { BodyType, Character, Hero, Player, PlayerJoined, PlayerLeft, RigidBody } from '../gen/core.js';
import { markers, type data } from '../level.js';
import { prefabAtHome } from '../places.js';
import { HERO_HEIGHT, HERO_RADIUS } from '../rules.js';

const BODY = {
  type: BodyType.Kinematic,
  shapes: [Shape.capsule(HERO_HEIGHT / 2 - HERO_RADIUS, HERO_RADIUS)],
};

/** Gives each player a hero for as long as they are in the room. */
@ECSSystem()
export class RosterSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly items: StaticData<typeof data>,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    const { inputs, entities, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) {
      entities.removeEntity(player.hero.get(data.slot));
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) {
      const spawns = markers(this.items.get('level'), 'spawn');
      const hero = prefabAtHome(spawns[data.slot % spawns.length])
        .with(RigidBody, BODY)
        .with(Character, { stepHeight: 0.3, pushForce: 80 })
        .with(Hero, { slot: data.slot });
      player.hero.set(data.slot, entities.createEntity(hero));
      player.score[data.slot] = 0;
    }
  }
}
