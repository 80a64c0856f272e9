import { AbstractInputProvider, BotInputs, ECSConfig, PRNG } from 'retick';
import { Move, Player, PlayerJoined, Profile, schema, Shoot } from './gen/core.js';

/** Knows nothing of bots, or of who shares a page. */
export class Rules {
  static readonly inject = [AbstractInputProvider, Player];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    const { inputs, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) player.joins[data.slot]++;
    for (const { data } of inputs.collectTickRPCs(tick, Profile)) player.team[data.slot] = data.team;
    for (const { meta, data } of inputs.collectTickRPCs(tick, Move)) player.x[meta.playerSlot] += data.x;
    for (const { meta, data } of inputs.collectTickRPCs(tick, Shoot)) {
      player.shots[meta.playerSlot]++;
      player.power[meta.playerSlot] += data.power;
    }
  }
}

/** Walks left in every seat that it can have, and shoots at random. */
export class StandIns {
  static readonly inject = [BotInputs, Player, PRNG, ECSConfig];
  constructor(
    private readonly bots: BotInputs,
    private readonly player: Player,
    private readonly random: PRNG,
    private readonly config: ECSConfig,
  ) {}

  update(): void {
    const { bots } = this;
    for (let slot = 0; slot < this.config.maxPlayers; slot++) {
      if (bots.seatOf(slot) === 'playing') continue;
      if (!bots.drives(slot)) bots.addRPC(slot, Move, { x: -5 });
      if (this.random.getFloat() < 0.2) bots.addRPC(slot, Shoot, { power: 200 });
      this.player.botTicks[slot]++;
    }
  }
}

const config = { maxPlayers: 4, maxEntities: 16, fps: 30, scratchBytes: 2 ** 20 };
export const game = { schema, systems: [Rules], config };
export const gameWithBots = { schema, systems: [Rules, StandIns], config };
