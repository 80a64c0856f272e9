import { Graphics } from 'pixi.js';
import { GEM_RADIUS, PUCK_RADIUS, RINK_RADIUS } from '../game/rules.js';

export function drawRink(): Graphics {
  const rink = new Graphics().circle(0, 0, RINK_RADIUS).fill('#161d38');
  for (const share of [0.15, 0.5, 0.85]) {
    rink.circle(0, 0, RINK_RADIUS * share).stroke({ color: '#222c52', width: 2 });
  }
  rink.circle(0, 0, RINK_RADIUS + 8).stroke({ color: '#5c7cfa', width: 16, alpha: 0.15 });
  return rink.circle(0, 0, RINK_RADIUS + 2).stroke({ color: '#748ffc', width: 4 });
}

export function drawPuck(color: string, isMine: boolean): Graphics {
  const puck = new Graphics().circle(0, 0, PUCK_RADIUS + 7).fill({ color, alpha: 0.15 });
  puck.circle(0, 0, PUCK_RADIUS).fill(color);
  puck.circle(0, 0, PUCK_RADIUS * 0.62).fill({ color: 'black', alpha: 0.3 });
  return isMine ? puck.circle(0, 0, PUCK_RADIUS * 0.3).fill('white') : puck;
}

export function drawGem(isGold: boolean): Graphics {
  const [color, size] = isGold ? ['#ffd43b', GEM_RADIUS * 1.4] : ['#63e6be', GEM_RADIUS];
  const gem = new Graphics().circle(0, 0, size * 1.7).fill({ color, alpha: 0.1 });
  gem.poly([0, -size, size * 0.8, 0, 0, size, -size * 0.8, 0]).fill(color);
  return gem.poly([0, -size, 0, size, -size * 0.8, 0]).fill({ color: 'white', alpha: 0.4 });
}

export function drawRipple(color: string): Graphics {
  return new Graphics().circle(0, 0, PUCK_RADIUS).stroke({ color, width: 3 });
}
