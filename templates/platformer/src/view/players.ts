import { BotInputs, type ECSRunner } from 'retick';
import { type RelayConnection, RelayInputProvider } from 'retick/client';
import { Player, Profile } from '../game/gen/core.js';
import type { Standing } from './standing.js';

const COLORS = ['#ff5d73', '#ffc233', '#a97bff', '#22d3b6'];

export const colorOf = (slot: number): string => COLORS[slot % COLORS.length];

export function chosenName(connection: RelayConnection, slot: number): string {
  return connection.getProperties(Profile, slot)?.name.trim() || `Player ${slot + 1}`;
}

export function nameOf(runner: ECSRunner, slot: number): string {
  const provider = runner.InputProviderInstance;
  if (slot === provider.playerSlot) return 'You';
  const seat = runner.get(BotInputs).seatOf(slot);
  if (seat === 'empty') return 'Bot';
  const name =
    provider instanceof RelayInputProvider ? chosenName(provider.connection, slot) : `Player ${slot + 1}`;
  return name + (seat === 'away' ? ' (bot)' : '');
}

/** By seat, and none until the match begins. */
export function standingsOf(runner: ECSRunner): Standing[] {
  if (runner.Simulation.tick === 0) return [];
  return Array.from(runner.get(Player).score, (score, slot) => ({
    name: nameOf(runner, slot),
    color: colorOf(slot),
    score,
  }));
}
