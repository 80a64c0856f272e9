import { AbstractInputProvider, ECSSystem, EntitiesManager, Prefab, type IECSSystem } from 'retick';
import { Bot, Bots, Pilot, Pilots, Player, PlayerJoined, PlayerLeft, Score, Seated } from '../gen/core.js';
import { BOT_SEATS, FULL_FIELD, HUMAN_SEATS, shardOf } from '../rules.js';

const HUMAN = Prefab.create().with(Pilot).with(Score);
const BOT = Prefab.create().with(Pilot).with(Score).with(Bot);

/** Gives each player a pilot, and fills a thin field with bots. */
@ECSSystem()
export class RosterSystem implements IECSSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
    private readonly pilot: Pilot,
    private readonly pilots: Pilots,
    private readonly bots: Bots,
    private readonly seated: Seated,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerLeft)) {
      const pilot = this.player.pilot.get(data.slot);
      if (pilot < 0) continue;
      this.entities.removeEntity(pilot);
      this.seated.emit(tick, { seat: data.slot, joined: false });
    }
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerJoined)) {
      if (data.slot >= HUMAN_SEATS || this.player.pilot.get(data.slot) >= 0) continue;
      this.player.pilot.set(data.slot, this.seat(HUMAN, data.slot));
      this.seated.emit(tick, { seat: data.slot, joined: true });
    }

    const botCount = this.bots.length;
    if (this.pilots.length < FULL_FIELD && botCount < BOT_SEATS) {
      this.seat(BOT, HUMAN_SEATS + botCount);
    } else if (this.pilots.length > FULL_FIELD && botCount > 0) {
      this.entities.removeEntity(this.bots.entities[botCount - 1]);
    }
  }

  private seat(prefab: Prefab, seat: number): number {
    const pilot = this.entities.createEntity(prefab, shardOf(seat));
    this.pilot.unsafe.seat[pilot] = seat;
    return pilot;
  }
}
