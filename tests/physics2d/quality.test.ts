// Each scene gives an error: how far the result is from the right one. Ours must be within a bound of its own, and
// no larger than that of the worse of Box2D and Rapier.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { box2d } from '../../bench/physics/box2d.js';
import { rapier } from '../../bench/physics/rapier.js';
import { retick } from '../../bench/physics/retick.js';
import { box, GRAVITY, type Scene, type SceneBody, type Stage } from '../../bench/physics/scene.js';

type Open = (scene: Scene) => Stage | Promise<Stage>;

/** A hundredth of the bound is rounding, which two engines with one method may share out either way. */
function compare(name: string, unit: string, bound: number, errorOf: (open: Open) => Promise<number>) {
  test(name, async (t) => {
    const [ours, ...peers] = [await errorOf(retick), await errorOf(box2d), await errorOf(rapier)];
    const [shown, ...others] = [ours, ...peers].map((error) => error.toPrecision(3));
    t.diagnostic(`${unit}: ${shown}; Box2D ${others[0]}, Rapier ${others[1]}`);
    assert.ok(ours <= bound, `${shown} is over ${bound}`);
    assert.ok(ours <= Math.max(...peers) + bound / 100, `${shown} is over both of ${others.join(' and ')}`);
  });
}

const FLOOR: SceneBody = { type: 'static', x: 0, y: -0.5, forms: [box(100, 0.5)] };
const UNIT = [box(0.5, 0.5)];
const ball = (radius: number) => [{ kind: 'circle', radius } as const];

function track(stage: Stage, index: number, steps: number) {
  return Array.from({ length: steps }, () => {
    stage.step(1);
    return stage.body(index);
  });
}

compare('free fall', 'metres off after 2 s', 0.05, async (open) => {
  const stage = await open({ bodies: [{ x: 0, y: 0, forms: UNIT }] });
  stage.step(120);
  return Math.abs(stage.body(0).y + (GRAVITY * 2 ** 2) / 2);
});

compare("a pendulum's period", 'share off', 0.001, async (open) => {
  const [length, radius, swing] = [2, 0.1, 0.3];
  const bob = { x: length * Math.sin(swing), y: -length * Math.cos(swing), forms: ball(radius) };
  const bodies: SceneBody[] = [{ type: 'static', x: 0, y: 0, forms: [] }, bob];
  const path = track(
    await open({ bodies, hinges: [{ a: 0, b: 1, anchor: { x: 0, y: 0 } }], sleep: false }),
    1,
    900,
  );
  const crossings = path.flatMap(({ x }, i) =>
    x > 0 && path[i + 1]?.x <= 0 ? i + x / (x - path[i + 1].x) : [],
  );
  const period = (crossings.at(-1)! - crossings[0]) / (crossings.length - 1) / 60;
  const small = 2 * Math.PI * Math.sqrt((length ** 2 + radius ** 2 / 2) / (GRAVITY * length));
  return Math.abs(period / (small * (1 + swing ** 2 / 16 + (11 * swing ** 4) / 3072)) - 1);
});

compare('momentum in a collision', 'share lost or gained', 1e-4, async (open) => {
  const bodies = [
    { x: -3, y: 0.3, velocity: { x: 7, y: 0 }, forms: UNIT, restitution: 0.5, density: 3 },
    { x: 0, y: 0, rotation: 0.4, velocity: { x: -1, y: 0 }, forms: UNIT },
  ];
  const stage = await open({ bodies, gravity: 0 });
  stage.step(90);
  const [heavy, light] = [stage.body(0).velocity, stage.body(1).velocity];
  assert.ok(light.x > 3);
  return Math.hypot(3 * heavy.x + light.x - 20, 3 * heavy.y + light.y) / 20;
});

compare('bounce height', 'mean share off', 0.04, async (open) => {
  const drops = [2, 3, 4, 5, 6, 7, 8, 9];
  let error = 0;
  for (const drop of drops) {
    const stage = await open({
      bodies: [FLOOR, { x: 0, y: drop + 0.5, forms: ball(0.5), restitution: 0.8 }],
    });
    const heights = track(stage, 1, 200).filter(({ velocity }) => velocity.y > 0);
    error += Math.abs((Math.max(...heights.map(({ y }) => y)) - 0.5) / (0.8 ** 2 * drop) - 1);
  }
  return error / drops.length;
});

compare('the angle at which a box starts to slide', 'degrees off', 0.1, async (open) => {
  const friction = 0.5;
  const slides = async (angle: number) => {
    const at = (height: number) => ({
      x: -height * Math.sin(angle),
      y: height * Math.cos(angle),
      rotation: angle,
      friction,
    });
    const stage = await open({
      bodies: [
        { ...FLOOR, ...at(-0.5) },
        { ...at(0.25), forms: [box(0.5, 0.25)] },
      ],
      sleep: false,
    });
    stage.step(60);
    const before = stage.body(1).velocity.x;
    stage.step(120);
    return before - stage.body(1).velocity.x > 1e-4;
  };
  let [low, high] = [0.4, 0.53];
  for (let i = 0; i < 11; i++) {
    if (await slides((low + high) / 2)) high = (low + high) / 2;
    else low = (low + high) / 2;
  }
  return (Math.abs(high - Math.atan(friction)) * 180) / Math.PI;
});

const PYRAMID = Array.from({ length: 40 }, (_, row) =>
  Array.from({ length: 40 - row }, (_, place) => ({ x: place + (row - 39) / 2, y: row + 0.5, forms: UNIT })),
).flat();

compare(
  'a pyramid of 40 rows stands for a minute and sleeps',
  'metres that any box moved',
  0.2,
  async (open) => {
    const stage = await open({ bodies: [...PYRAMID, FLOOR] });
    stage.step(3600);
    if (PYRAMID.some((_, index) => !stage.body(index).asleep)) return Infinity;
    return Math.max(
      ...PYRAMID.map(({ x, y }, index) => Math.hypot(stage.body(index).x - x, stage.body(index).y - y)),
    );
  },
);

compare('a box 100 times heavier rests on a light one', 'metres that it moved', 0.05, async (open) => {
  const stage = await open({
    bodies: [FLOOR, { x: 0, y: 0.5, forms: UNIT }, { x: 0, y: 1.5, forms: UNIT, density: 100 }],
  });
  stage.step(600);
  return Math.hypot(stage.body(2).x, stage.body(2).y - 1.5);
});

compare('a bridge of 50 links holds its length', 'metres of gaps at its hinges', 1.25, async (open) => {
  const links = Array.from({ length: 50 }, (_, link) => ({ x: link + 0.5, y: 0, forms: [box(0.5, 0.125)] }));
  const hinges = Array.from({ length: 51 }, (_, link) => ({
    a: (link + 50) % 51,
    b: link,
    anchor: { x: link, y: 0 },
  }));
  const stage = await open({ bodies: [...links, { type: 'static', x: 0, y: 0, forms: [] }], hinges });
  const ends = (link: number) => {
    const { x, y, rotation } = stage.body(link);
    return [-0.5, 0.5].map((arm) => ({ x: x + arm * Math.cos(rotation), y: y + arm * Math.sin(rotation) }));
  };
  let worst = 0;
  for (let sample = 0; sample < 120; sample++) {
    stage.step(5);
    const points = [{ x: 0, y: 0 }, ...links.flatMap((_, link) => ends(link)), { x: 50, y: 0 }];
    const gaps = hinges.map((_, i) =>
      Math.hypot(points[2 * i].x - points[2 * i + 1].x, points[2 * i].y - points[2 * i + 1].y),
    );
    worst = Math.max(
      worst,
      gaps.reduce((sum, gap) => sum + gap),
    );
  }
  return worst;
});

compare("a box slides over a chain's seams", 'metres a second lost or turned upwards', 0.01, async (open) => {
  const points = Array.from({ length: 400 }, (_, i) => ({ x: i * 0.37 - 5, y: 0 }));
  let worst = 0;
  for (const speed of [0.7, 5, 40]) {
    const slider = { x: 0, y: 0.5, velocity: { x: speed, y: 0 }, forms: UNIT, friction: 0 };
    const stage = await open({
      bodies: [{ type: 'static', x: 0, y: 0, forms: [{ kind: 'ground', points }], friction: 0 }, slider],
    });
    const path = track(stage, 1, 180);
    worst = Math.max(worst, Math.abs(path.at(-1)!.x / 3 - speed), ...path.map(({ velocity }) => velocity.y));
  }
  return worst;
});

compare('1,000 fast bullets stay inside a thin-walled room', 'escaped', 0, async (open) => {
  const walls = [-10, 10].flatMap((at) => [
    box(0.01, 10.01, { x: at, y: 0 }),
    box(10.01, 0.01, { x: 0, y: at }),
  ]);
  const bullets = Array.from({ length: 1000 }, (_, i) => ({
    x: ((i % 32) - 16) / 2,
    y: (Math.floor(i / 32) - 16) / 2,
    velocity: { x: (100 + i / 4) * Math.cos(i), y: (100 + i / 4) * Math.sin(i) },
    forms: i % 2 ? ball(0.05) : [box(0.1, 0.03)],
    restitution: 0.9,
    bullet: true,
  }));
  const stage = await open({ bodies: [...bullets, { type: 'static', x: 0, y: 0, forms: walls }] });
  stage.step(180);
  return bullets.filter((_, i) => !(Math.max(Math.abs(stage.body(i).x), Math.abs(stage.body(i).y)) < 10))
    .length;
});

compare('a rope holds a ball 50 times as heavy as a link', 'metres that it stretched', 0.6, async (open) => {
  const links = Array.from({ length: 20 }, (_, link) => ({
    x: link / 2 + 0.25,
    y: 0,
    forms: [box(0.25, 0.05)],
  }));
  const weight = { x: 10.5, y: 0, forms: ball(0.5), density: (50 * 0.05) / (Math.PI / 4) };
  const hinges = Array.from({ length: 21 }, (_, link) => ({
    a: (link + 21) % 22,
    b: link,
    anchor: { x: link / 2, y: 0 },
  }));
  const stage = await open({ bodies: [...links, weight, { type: 'static', x: 0, y: 0, forms: [] }], hinges });
  return Math.max(...track(stage, 20, 600).map(({ x, y }) => Math.hypot(x, y))) - 10.5;
});
