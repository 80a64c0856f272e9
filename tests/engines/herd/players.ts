import type { PlayerScript } from 'retick/testing';
import { Build, Order } from './gen/core.js';

export const herders: PlayerScript = (_tick, addRPC, { random }) => {
  const below = (limit: number): number => Math.floor(random() * limit);
  if (random() < 0.005) addRPC(Order, { x: random() * 104 - 4, y: random() * 72 - 4 });
  if (random() < 0.01) addRPC(Build, { x: below(45), y: below(29), cost: below(2) * below(6) });
};
