import { AbstractInputProvider, type ECSRunner } from 'retick';
import { Level, Player, PlayerJoined, Profile, schema, Settings } from './gen/core.js';

class SeatSystem {
  static readonly inject = [AbstractInputProvider, Player, Level];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly level: Level,
  ) {}

  update(tick: number): void {
    const { inputs, player, level } = this;
    for (const { data } of inputs.collectTickRPCs(tick, Settings)) {
      level.map = data.map;
      level.events++;
    }
    const profiles = inputs.collectTickRPCs(tick, Profile);
    for (const { data } of profiles) {
      player.name.set(data.slot, data.name);
      player.team[data.slot] = data.team;
      player.events[data.slot]++;
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined))
      if (!profiles.some((profile) => profile.data.slot === data.slot)) level.strays++;
  }
}

export const game = { schema, systems: [SeatSystem], config: { maxEntities: 8, maxPlayers: 4 } };

/** What the systems have been given, each with the number of its events. */
export function seenBy(runner: ECSRunner | undefined): string[] {
  if (!runner) return [];
  const [{ name, team, events }, level] = [runner.get(Player), runner.get(Level)];
  const slots = [...events.keys()].filter((slot) => events[slot] > 0);
  return [
    `map ${level.map} x${level.events}${level.strays > 0 ? ', and a join without properties' : ''}`,
    ...slots.map((slot) => `${slot} ${name.get(slot)} team ${team[slot]} x${events[slot]}`),
  ];
}
