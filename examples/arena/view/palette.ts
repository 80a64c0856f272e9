import { ItemKind } from '../game/rules.js';

export interface Look {
  readonly name: string;
  readonly color: string;
}

/** By seat. The name serves a bot, and a player who has chosen none. */
export const PILOTS: readonly Look[] = [
  { name: 'Azure', color: '#38c8ff' },
  { name: 'Rose', color: '#ff5c9d' },
  { name: 'Lime', color: '#9bf54a' },
  { name: 'Ember', color: '#ff8f3d' },
  { name: 'Violet', color: '#b785ff' },
  { name: 'Jade', color: '#2ff0bd' },
  { name: 'Scarlet', color: '#ff4d4d' },
  { name: 'Cobalt', color: '#6485ff' },
];

export const GOLD = '#ffd24a';

export const ITEMS: Readonly<Record<number, Look>> = {
  [ItemKind.Crown]: { name: 'Crown', color: GOLD },
  [ItemKind.Repair]: { name: 'Repaired', color: '#5dff9e' },
  [ItemKind.Spread]: { name: 'Spread shot', color: '#ff8ad8' },
  [ItemKind.Rapid]: { name: 'Rapid fire', color: '#ffa94d' },
  [ItemKind.Shield]: { name: 'Shield', color: '#74e4ff' },
};

export const PORTAL_COLORS = ['#c06bff', '#2fe6d0'];
export const SPACE = '#05070f';
export const FONT = 'system-ui, "Segoe UI", Roboto, sans-serif';
