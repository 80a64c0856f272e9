import { BotInputs, type ECSRunner } from 'retick';
import { type RelayConnection, RelayInputProvider } from 'retick/client';
import { Profile } from '../game/gen/core.js';

const COLORS = ['#ff5d73', '#ffc233', '#a97bff', '#22d3b6'];

export const colorOf = (slot: number): string => COLORS[slot % COLORS.length];

export function chosenName(connection: RelayConnection, slot: number): string {
  return connection.getProperties(Profile, slot)?.name.trim() || `Player ${slot + 1}`;
}

export function nameOf(runner: ECSRunner, slot: number): string {
  const provider = runner.InputProviderInstance;
  if (slot === provider.playerSlot) return 'You';
  const seat = runner.get(BotInputs).seatOf(slot);
  if (seat === 'empty' || !(provider instanceof RelayInputProvider)) return 'Bot';
  return chosenName(provider.connection, slot) + (seat === 'away' ? ' (bot)' : '');
}
