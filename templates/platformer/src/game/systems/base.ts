import { AbstractInputProvider, BotInputs, ECSSystem, EntitiesManager, PRNG, StaticData } from 'retick';
import { Navigation } from 'retick/navigation';
import { Physics } from 'retick/physics2d';
import * as core from '../gen/core.js';
import type { data } from '../level.js';

/** Each system inherits this constructor, and so is given all of these. */
@ECSSystem()
export class BaseSystem {
  constructor(
    readonly inputs: AbstractInputProvider,
    readonly bots: BotInputs,
    readonly entities: EntitiesManager,
    readonly physics: Physics,
    readonly navigation: Navigation,
    readonly random: PRNG,
    readonly items: StaticData<typeof data>,
    readonly match: core.Match,
    readonly player: core.Player,
    readonly paths: core.Paths,
    readonly fighters: core.Fighters,
    readonly props: core.Props,
    readonly pose: core.Transform2d,
    readonly body: core.RigidBody,
    readonly character: core.Character,
    readonly fighter: core.Fighter,
    readonly prop: core.Prop,
    readonly effect: core.Effect,
  ) {}

  placeOf(entity: number): { x: number; y: number } {
    return { x: this.pose.unsafe.positionX[entity], y: this.pose.unsafe.positionY[entity] };
  }
}
