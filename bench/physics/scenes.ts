import { box, type Form, type Hinge, type Scene, type SceneBody } from './scene.js';

/** A centimetre between neighbours, which is near enough for every engine to keep a contact. */
const PITCH = 1.01;
/** Every other row is shifted, so that a box lies on two. */
const STAGGER = 0.3;

export interface Pile {
  readonly columns: number;
  readonly rows: number;
}

/** The bin, and then its unit boxes. */
export function pileBodies({ columns, rows }: Pile, left = 0, canSleep = true): SceneBody[] {
  const width = columns * PITCH + STAGGER;
  const wall = (x: number): Form => box(0.5, rows, { x, y: rows });
  const bin: SceneBody = {
    type: 'static',
    x: left,
    y: 0,
    forms: [box(width / 2 + 1, 0.5, { x: width / 2, y: -0.5 }), wall(-0.5), wall(width + 0.5)],
  };
  const boxes = Array.from({ length: columns * rows }, (_, index): SceneBody => {
    const row = Math.floor(index / columns);
    return {
      x: left + ((index % columns) + 0.5) * PITCH + (row % 2) * STAGGER,
      y: row + 0.5,
      forms: [box(0.5, 0.5)],
      canSleep,
    };
  });
  return [bin, ...boxes];
}

export function bins(pile: Pile, count: number, canSleep = true): SceneBody[] {
  return Array.from({ length: count }, (_, bin) =>
    pileBodies(pile, (bin + 1) * (pile.columns + 5), canSleep),
  ).flat();
}

const PENTAGON = Array.from({ length: 5 }, (_, corner) => ({
  x: 0.4 * Math.cos((corner * 2 * Math.PI) / 5),
  y: 0.4 * Math.sin((corner * 2 * Math.PI) / 5),
}));
const MIXED: readonly Form[] = [
  { kind: 'circle', radius: 0.35 },
  { kind: 'capsule', halfHeight: 0.2, radius: 0.2 },
  { kind: 'polygon', points: PENTAGON },
  box(0.3, 0.3),
];

export const DRUM_RADIUS = 20;
const DRUM_SIDES = 8;

/** 1,000 bodies in a turning drum. The first 200 are hinged in pairs. */
export function drum(): Scene {
  const sides = Array.from({ length: DRUM_SIDES }, (_, side) => {
    const angle = (side * 2 * Math.PI) / DRUM_SIDES;
    return box(
      0.5,
      DRUM_RADIUS * 0.45,
      { x: (DRUM_RADIUS + 0.5) * Math.cos(angle), y: (DRUM_RADIUS + 0.5) * Math.sin(angle) },
      angle,
    );
  });
  const loose = Array.from({ length: 1000 }, (_, index): SceneBody => ({
    x: ((index % 32) - 15.5) * 0.85,
    y: (Math.floor(index / 32) - 15.5) * 0.85,
    forms: [MIXED[(index + (index >> 5)) % MIXED.length]],
  }));
  const hinges = Array.from({ length: 100 }, (_, pair): Hinge => ({
    a: 2 * pair + 1,
    b: 2 * pair + 2,
    anchor: { x: loose[2 * pair].x + 0.425, y: loose[2 * pair].y },
  }));
  return {
    bodies: [{ type: 'kinematic', x: 0, y: 0, spin: 0.3, forms: sides }, ...loose],
    hinges,
    sleep: false,
  };
}
