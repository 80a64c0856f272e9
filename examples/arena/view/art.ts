import type { Texture } from 'pixi.js';
import { ItemKind } from '../game/rules.js';
import { arc, fill, outline, paint, radial, type Brush } from './paint.js';
import { FONT, GOLD, ITEMS, PILOTS } from './palette.js';

const PLAYER_HULL = 'M25 0 L2 -9 L-8 -20 L-18 -18 L-11 -6 L-15 0 L-11 6 L-18 18 L-8 20 L2 9 Z';
const BOT_HULL = 'M21 -5 L8 -7 L12 -16 L-8 -18 L-17 -8 L-13 0 L-17 8 L-8 18 L12 16 L8 7 L21 5 Z';
const CROWN = 'M-15 11 L-18 -9 L-8 -1 L0 -14 L8 -1 L18 -9 L15 11 Z';
const ICONS: Readonly<Record<number, string>> = {
  [ItemKind.Repair]: 'M-7 0 H7 M0 -7 V7',
  [ItemKind.Spread]: 'M0 7 V-8 M-3 6 L-8 -5 M3 6 L8 -5',
  [ItemKind.Rapid]: 'M-7 -6 L-1 0 L-7 6 M1 -6 L7 0 L1 6',
  [ItemKind.Shield]: 'M0 -8 L7 -5 Q7 5 0 8 Q-7 5 -7 -5 Z',
};

function drawHull(brush: Brush, shape: string, color: string): void {
  const hull = new Path2D(shape);
  outline(brush, hull, color, 3, 10);
  fill(brush, hull, '#0b1224');
  fill(brush, hull, radial(brush, 24, `${color}22`, `${color}aa`));
  outline(brush, hull, color, 2);
  outline(brush, new Path2D('M-2 -7 L-10 -14 M-2 7 L-10 14'), color, 1.2);
  fill(brush, new Path2D('M13 0 L0 -4 L-5 0 L0 4 Z'), '#ffffff');
}

function drawItem(brush: Brush, kind: number): void {
  if (kind === ItemKind.Crown) {
    const crown = new Path2D(CROWN);
    outline(brush, crown, GOLD, 3, 12);
    fill(brush, crown, radial(brush, 20, '#fff4bd', GOLD, '#e79a1b'));
    outline(brush, new Path2D('M-13 6 H13'), '#a86408', 1.5);
    return;
  }
  const { color } = ITEMS[kind];
  const badge = new Path2D('M0 -18 L16 -9 V9 L0 18 L-16 9 V-9 Z');
  outline(brush, badge, color, 4, 10);
  fill(brush, badge, '#0b1224');
  fill(brush, badge, `${color}33`);
  outline(brush, new Path2D(ICONS[kind]), '#ffffff', 2.6);
}

function drawPortal(brush: Brush): void {
  fill(brush, arc(46), radial(brush, 46, '#ffffff00', '#ffffff22', '#ffffff66', '#ffffff00'));
  outline(brush, arc(31), '#ffffff', 3, 8);
  for (let arm = 0; arm < 9; arm++) {
    const from = arm * 2.3;
    outline(brush, arc(24 - 7 * (arm % 3), from, from + 1.1), '#ffffffcc', 2.4 - 0.5 * (arm % 3));
  }
}

function label(text: string, color: string): Texture {
  return paint(150, 24, (brush) => {
    brush.font = `700 14px ${FONT}`;
    brush.textAlign = 'center';
    brush.textBaseline = 'middle';
    brush.fillStyle = color;
    brush.fillText(text, 0, 0, 146);
  });
}

/** Every texture of the game. White ones are tinted where they are used. */
export class Art {
  readonly hulls = PILOTS.map(({ color }) => paint(76, 76, (brush) => drawHull(brush, PLAYER_HULL, color)));
  readonly botHulls = PILOTS.map(({ color }) => paint(76, 76, (brush) => drawHull(brush, BOT_HULL, color)));
  readonly items = Object.values(ItemKind).map((kind) => paint(68, 68, (brush) => drawItem(brush, kind)));
  readonly itemNames = Object.values(ItemKind).map((kind) => label(ITEMS[kind].name, ITEMS[kind].color));
  readonly portal = paint(96, 96, drawPortal);
  readonly needle = paint(88, 24, (brush) => fill(brush, new Path2D('M28 -10 L42 0 L28 10 Z'), '#ffffff'));
  readonly ring = paint(80, 80, (brush) => outline(brush, arc(32), '#ffffff', 2, 6));
  readonly glow = paint(64, 64, (brush) => {
    fill(brush, arc(32), radial(brush, 32, '#ffffffff', '#ffffff55', '#ffffff16', '#ffffff00'));
  });
  readonly bubble = paint(80, 80, (brush) => {
    fill(brush, arc(32), radial(brush, 32, '#ffffff00', '#ffffff08', '#ffffff18', '#ffffff77'));
    outline(brush, arc(32), '#ffffff', 1.5, 5);
  });
  readonly streak = paint(64, 24, (brush) => {
    const tail = brush.createLinearGradient(-30, 0, 20, 0);
    tail.addColorStop(0, '#ffffff00');
    tail.addColorStop(1, '#ffffffff');
    brush.shadowColor = '#ffffff';
    brush.shadowBlur = 14;
    fill(brush, new Path2D('M-30 0 L18 -4.5 A4.5 4.5 0 0 1 18 4.5 Z'), tail);
  });
  private readonly nameTags = new Map<string, Texture>();

  nameTag(name: string): Texture {
    const tag = this.nameTags.get(name) ?? label(name, '#ffffff');
    this.nameTags.set(name, tag);
    return tag;
  }
}
