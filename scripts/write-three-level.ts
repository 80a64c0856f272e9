// node --import tsx scripts/write-three-level.ts: builds the level of the three.js starter.
import { join } from 'node:path';
import { Document, NodeIO, type Material, type Node } from '@gltf-transform/core';
import {
  BoxGeometry,
  CircleGeometry,
  Color,
  CylinderGeometry,
  ExtrudeGeometry,
  IcosahedronGeometry,
  OctahedronGeometry,
  PlaneGeometry,
  RingGeometry,
  Shape,
  Vector2,
  type BufferGeometry,
} from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { rootDir } from './lib/project.js';

type Point = [x: number, y: number, z: number];

const COLORS = {
  grass: '#7cc657',
  lawn: '#8dd163',
  leaves: '#3fa35f',
  blossom: '#ffa9c2',
  wood: '#8a5a3c',
  earth: '#a9774f',
  rock: '#9b96b3',
  sand: '#f0d29a',
  chalk: '#fff6e4',
  stone: '#ecdfcf',
  tile: '#e2795b',
  glaze: '#ee9470',
  gold: '#ffd84d',
  goal: '#27b5c4',
};
type Paint = keyof typeof COLORS;

const SIDES = 24;
const RADIUS = 17;
const PAINT_DEPTH = 0.01;
const TERRACE = 2.4;
const SHRINE: Point = [0, 4.4, -31];

const document = new Document();
const buffer = document.createBuffer();
const scene = document.createScene('level');
document.getRoot().setDefaultScene(scene);
const materials = new Map<Paint, Material>();
const counts = new Map<string, number>();

function materialOf(paint: Paint): Material {
  const { r, g, b } = new Color(COLORS[paint]);
  if (!materials.has(paint))
    materials.set(
      paint,
      document.createMaterial(paint).setBaseColorFactor([r, g, b, 1]).setMetallicFactor(0),
    );
  return materials.get(paint)!;
}

/** Numbers a repeated name as Blender does. */
function addNode(name: string, at: Point): Node {
  const count = counts.get(name) ?? 0;
  counts.set(name, count + 1);
  const node = document.createNode(count > 0 ? `${name}.${String(count).padStart(3, '0')}` : name);
  scene.addChild(node.setTranslation(at));
  return node;
}

/** With no normals, a glTF mesh is shaded flat. */
function addSolid(name: string, at: Point, parts: Partial<Record<Paint, BufferGeometry[]>>): Node {
  const mesh = document.createMesh(name);
  for (const [paint, shapes] of Object.entries(parts)) {
    const bare = shapes.map((shape) =>
      (shape.index ? shape.toNonIndexed() : shape).deleteAttribute('normal').deleteAttribute('uv'),
    );
    const { attributes, index } = mergeVertices(mergeGeometries(bare));
    const positions = Float32Array.from(
      attributes.position.array,
      (value) => Math.round(value * 1024) / 1024,
    );
    mesh.addPrimitive(
      document
        .createPrimitive()
        .setAttribute('POSITION', document.createAccessor('', buffer).setType('VEC3').setArray(positions))
        .setIndices(document.createAccessor('', buffer).setArray(Uint16Array.from(index!.array)))
        .setMaterial(materialOf(paint as Paint)),
    );
  }
  return addNode(name, at).setMesh(mesh);
}

const addDecoration: typeof addSolid = (...solid) => addSolid(...solid).setExtras({ collider: 'none' });

// Each of these stands on the height `y`.
const box = (width: number, height: number, depth: number, x = 0, y = 0, z = 0): BufferGeometry =>
  new BoxGeometry(width, height, depth).translate(x, y + height / 2, z);
const drum = (top: number, bottom: number, height: number, y = 0, sides = 8, open = false): BufferGeometry =>
  new CylinderGeometry(top, bottom, height, sides, 1, open).translate(0, y + height / 2, 0);
const ring = (inner: number, outer: number): BufferGeometry =>
  new RingGeometry(inner, outer, 48).rotateX(-Math.PI / 2);

/** A square with four caps. A character then stands among two triangles, where a fan would offer it a dozen. */
function disc(radius: number): BufferGeometry {
  const quarter = SIDES / 4;
  const corners = [0, 1, 2, 3].map((i) => quarter / 2 + i * quarter);
  const caps = corners.flatMap((corner) =>
    Array.from({ length: quarter - 1 }, (_, i) => [corner, corner + i + 1, corner + i + 2]).flat(),
  );
  const rim = [...[0, 1, 2, 0, 2, 3].map((i) => corners[i]), ...caps];
  return new CircleGeometry(radius, SIDES).setIndex(rim.map((i) => 1 + (i % SIDES))).rotateX(-Math.PI / 2);
}

/** A side view, as pairs of z and y, drawn out along x. */
const profile = (width: number, points: number[][]): BufferGeometry =>
  new ExtrudeGeometry(new Shape(points.map(([z, y]) => new Vector2(z, y))), {
    depth: width,
    bevelEnabled: false,
  })
    .rotateY(-Math.PI / 2)
    .translate(width / 2, 0, 0);

const around = (count: number, make: (i: number) => BufferGeometry): BufferGeometry[] =>
  Array.from({ length: count }, (_, i) => make(i).rotateY((2 * Math.PI * (i + 0.5)) / count));

function addIsland(name: string, at: Point, radius: number, court: number): void {
  const crags = around(7, (i) => drum(radius * 0.36, 0, radius * (0.4 + (i % 3) * 0.13), 0, 5)).map(
    (crag, i) => {
      const angle = (2 * Math.PI * i) / 7;
      const height = radius * (0.4 + (i % 3) * 0.13);
      return crag.translate(Math.sin(angle) * radius * 0.5, -1.6 - height, Math.cos(angle) * radius * 0.5);
    },
  );
  addSolid(name, at, {
    grass: [disc(radius), drum(radius, radius, 0.4, -0.4, SIDES, true)],
    earth: [drum(radius, radius * 0.88, 1.3, -1.7, SIDES, true)],
    rock: [drum(radius * 0.88, 0, radius * 0.9, -1.7 - radius * 0.9, SIDES, true), ...crags],
  });
  const stripes = [2, 6].map((gap) => court + gap).filter((inner) => inner + 2 < radius);
  addDecoration('court', [at[0], at[1] + PAINT_DEPTH, at[2]], {
    chalk: [ring(court * 0.28, court * 0.3), ring(court - 0.2, court)],
    sand: [ring(0, court * 0.28), ring(court * 0.3, court - 0.2)],
    ...(stripes.length > 0 && { lawn: stripes.map((inner) => ring(inner, inner + 2)) }),
  });
}

function addTerrace(): void {
  const wall = TERRACE - 0.2;
  addSolid('terrace', [0, 0, -10], {
    stone: [box(6.4, wall, 6, -5.8), box(6.4, wall, 6, 5.8), box(5.2, wall, 2.8, 0, 0, -1.6)],
    tile: [box(18, 0.2, 6, 0, wall)],
    goal: [
      box(0.3, wall, 3.4, -2.45, 0, 1.5),
      box(0.3, wall, 3.4, 2.45, 0, 1.5),
      box(4.6, wall, 0.2, 0, 0, -0.1),
    ],
  });
  const tiles = Array.from({ length: 48 }, (_, i) => [i % 12, Math.floor(i / 12)]).filter(
    ([x, z]) => (x + z) % 2 === 0,
  );
  addDecoration('tiles', [-8.25, TERRACE + PAINT_DEPTH, -12.25], {
    glaze: tiles.map(([x, z]) =>
      new PlaneGeometry(1.5, 1.5).rotateX(-Math.PI / 2).translate(1.5 * x, 0, 1.5 * z),
    ),
  });
  addSolid('arch', [0, wall, -6.85], { goal: [box(5.2, 0.3, 0.3)] });
  const steps = Array.from({ length: 12 }, (_, i) =>
    box(3.6, TERRACE - 0.2 * i, 0.45, 0, 0, 0.225 + 0.45 * i),
  );
  addSolid('stairs', [-7.2, 0, -7], {
    tile: steps.filter((_, i) => i % 2 === 1),
    chalk: steps.filter((_, i) => i % 2 === 0),
  });
  const slope = [
    [0, 0],
    [7, 0],
    [0, TERRACE],
  ];
  addSolid('ramp', [7.2, 0, -7], {
    tile: [profile(2.8, slope)],
    chalk: [-1.6, 1.6].map((x) => profile(0.4, slope).translate(x, 0, 0)),
  });
  for (const x of [-8.5, -2.2, 2.2, 8.5])
    addSolid('post', [x, TERRACE, -12.5], {
      chalk: [box(0.6, 1.2, 0.6)],
      goal: [drum(0, 0.55, 0.5, 1.2, 4).rotateY(Math.PI / 4)],
    });
}

function addTree(at: Point, size: number, blooms: boolean): void {
  const wood = [drum(0.16 * size, 0.26 * size, 2.2 * size, 0, 6)];
  const tuft = (radius: number, x: number, y: number): BufferGeometry =>
    new IcosahedronGeometry(radius * size).rotateY(at[0]).translate(x * size, y * size, 0);
  const tiers = [0, 1, 2].map((i) => drum(0, (1.4 - 0.3 * i) * size, 1.7 * size, (1.7 + 0.85 * i) * size, 7));
  addSolid(
    'tree',
    at,
    blooms ? { wood, blossom: [tuft(1.3, 0, 3.1), tuft(0.8, 0.9, 2.6)] } : { wood, leaves: tiers },
  );
}

addIsland('island', [0, 0, 0], RADIUS, 6.6);
addSolid('fence', [0, 0, 0], {
  stone: around(SIDES, () => box(4.3, 0.55, 0.4, 0, 0, RADIUS - 0.6)),
  chalk: around(SIDES, () => box(0.7, 0.9, 0.7, 0, 0, RADIUS - 0.45).rotateY(Math.PI / SIDES)),
});
addTerrace();
addSolid('hill', [-10, 0, 6], { grass: [drum(1.4, 4.2, 1.3, 0, 10)] });
// Too steep to walk up, and too high for a jump from the ground.
addSolid('crag', [11, 0, 4.5], { rock: [drum(1.1, 1.7, 2.1, 0, 6)] });
addIsland('shrine', SHRINE, 4.5, 2.6);
addSolid('columns', SHRINE, {
  chalk: around(4, () => drum(0.22, 0.28, 3.4).translate(0, 0, 2.4)),
  tile: [drum(0, 3.3, 1.5, 3.4, 4).rotateY(Math.PI / 4)],
});
const GROVE = [
  [-12.5, -7, 1.2],
  [-14, -2.5, 0.9],
  [-11, -10.5, 0.8],
  [12, -8, 1.3],
  [14.2, -2.5, 0.9],
  [-14, 3, 0.8],
  [13, 8, 0.9],
  [-9, 12.3, 1],
];
GROVE.forEach(([x, z, size], i) => addTree([x, 0, z], size, i % 3 === 1));

// A sunflower's spiral spreads them evenly.
const meadow = Array.from({ length: 150 }, (_, i) => [i * 2.39996, Math.sqrt(60 + i * 1.2)])
  .map(([angle, radius]) => [Math.sin(angle) * radius, Math.cos(angle) * radius])
  .filter(([x, z]) => (Math.abs(x) > 9.5 || z > 1) && Math.hypot(x + 10, z - 6) > 4.2);
const flowers = (kind: number): BufferGeometry[] =>
  meadow
    .filter((_, i) => i % 3 === kind)
    .map(([x, z]) => new OctahedronGeometry(0.1).scale(1, 0.6, 1).translate(x, 0.24, z));
addDecoration('flowers', [0, 0, 0], {
  leaves: meadow.map(([x, z]) => drum(0, 0.05, 0.26, 0, 3, true).translate(x, 0, z)),
  chalk: flowers(0),
  gold: flowers(1),
  blossom: flowers(2),
});

const MARKERS: Record<string, Point[]> = {
  spawn: [-1, 1, -3, 3].flatMap((x): Point[] => [[x, 1, 6]]).concat([-1, 1, -3, 3].map((x) => [x, 1, 8])),
  ball: [[0, 2, 0]],
  goal: [[0, 1, -8.8]],
  crate: [
    [6, 0.5, 3],
    [7.1, 0.5, 3.2],
    [6.5, 1.5, 3.1],
    [-4.5, 0.5, -3.5],
    [4.5, TERRACE + 0.5, -10.5],
  ],
  star: [
    [-7.2, TERRACE + 1, -10],
    [7.2, TERRACE + 1, -10],
    [-10, 2.3, 6],
    [11, 3.1, 4.5],
  ],
  prize: [[0, SHRINE[1] + 1.3, SHRINE[2]]],
  dock: [
    [0, TERRACE - 0.2, -14.7],
    [0, SHRINE[1] - 0.2, -24.8],
  ],
};
for (const [name, points] of Object.entries(MARKERS)) for (const at of points) addNode(name, at);

await new NodeIO().write(join(rootDir, 'templates/three/src/game/level.glb'), document);
