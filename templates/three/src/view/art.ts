// Every model but the level, made of three.js's own shapes.
import {
  BoxGeometry,
  CanvasTexture,
  CapsuleGeometry,
  Color,
  CylinderGeometry,
  ExtrudeGeometry,
  Float32BufferAttribute,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  Mesh,
  MeshStandardMaterial,
  Shape,
  SphereGeometry,
  SRGBColorSpace,
  Vector2,
  Vector3,
  type BufferGeometry,
  type MeshStandardMaterialParameters,
} from 'three';
import { BALL_RADIUS, CRATE_SIZE, HERO_HEIGHT, HERO_RADIUS, PLATFORM_SIZE } from '../game/rules.js';

function solid(geometry: BufferGeometry, look: MeshStandardMaterialParameters): Mesh {
  const mesh = new Mesh(geometry, new MeshStandardMaterial({ roughness: 0.6, ...look }));
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** It faces +z, and its origin is its middle. */
export class HeroModel extends Group {
  private readonly body = new Group();
  private readonly feet: Mesh[];
  private readonly hands: Mesh[];
  private stride = 0;

  constructor(color: string) {
    super();
    const torso = new CapsuleGeometry(HERO_RADIUS, HERO_HEIGHT - 2 * HERO_RADIUS - 0.2, 6, 16);
    const visor = new CapsuleGeometry(0.17, 0.26, 4, 10).rotateZ(Math.PI / 2);
    this.body.add(
      solid(torso.translate(0, 0.1, 0), { color }),
      solid(visor.translate(0, 0.36, 0.25), { color: '#1c2545', roughness: 0.2 }),
      solid(new BoxGeometry(0.48, 0.5, 0.22).translate(0, 0.05, -0.42), { color: '#fff6e4' }),
      solid(new CylinderGeometry(0.015, 0.015, 0.2).translate(0, 0.83, 0), { color: '#1c2545' }),
      solid(new SphereGeometry(0.07, 8, 6).translate(0, 0.96, 0), { color, emissive: color }),
      ...[-0.1, 0.1].map((x) =>
        solid(new SphereGeometry(0.045, 8, 6).translate(x, 0.37, 0.4), { emissive: 'white' }),
      ),
    );
    const shoe = new SphereGeometry(0.15, 10, 6).scale(1, 0.7, 1.4);
    this.feet = [-1, 1].map(() => solid(shoe, { color: '#1c2545' }));
    this.hands = [-1, 1].map(() => solid(new SphereGeometry(0.11, 10, 6), { color: '#fff6e4' }));
    this.add(this.body, ...this.feet, ...this.hands);
  }

  /** `speed` is in metres a second, and `kick` falls from 1 to 0. */
  animate(seconds: number, speed: number, isOnGround: boolean, kick: number): void {
    const effort = Math.min(speed / 5, 1);
    if (isOnGround) this.stride += seconds * speed * 2.6;
    this.body.rotation.x = 0.15 * effort - 0.4 * kick;
    this.body.position.y = Math.abs(Math.sin(this.stride)) * 0.06 * effort;
    [-1, 1].forEach((side, i) => {
      const swing = side * (isOnGround ? Math.sin(this.stride) * effort : 0.6);
      const lift = Math.max(side * Math.cos(this.stride), 0) * 0.16 * effort + i * kick * 0.4;
      this.feet[i].position.set(side * 0.19, 0.1 - HERO_HEIGHT / 2 + lift, swing * 0.3 + i * kick * 0.7);
      this.hands[i].position.set(side * 0.53, isOnGround ? -0.1 : 0.35, -swing * 0.28);
    });
  }
}

/** Red at the twelve corners of its icosahedron. */
export function createBall(): Mesh {
  const geometry = new IcosahedronGeometry(BALL_RADIUS, 3);
  const pointsOf = ({ attributes: { position } }: BufferGeometry): Vector3[] =>
    Array.from({ length: position.count }, (_, i) => new Vector3().fromBufferAttribute(position, i));
  const [points, corners] = [pointsOf(geometry), pointsOf(new IcosahedronGeometry(BALL_RADIUS))];
  const colors = points.flatMap((_, i) => {
    const face = points.slice(i - (i % 3), i - (i % 3) + 3);
    const isSpot = face.some((point) => corners.some((corner) => corner.distanceTo(point) < 0.01));
    return new Color(isSpot ? '#f03e5e' : 'white').toArray();
  });
  geometry.setAttribute('color', new Float32BufferAttribute(colors, 3));
  return solid(geometry, { vertexColors: true, roughness: 0.35 });
}

export function createStar(size: number): Mesh {
  const outline = Array.from({ length: 10 }, (_, i) =>
    new Vector2(0, i % 2 === 0 ? 0.36 : 0.17).rotateAround(new Vector2(), (i * Math.PI) / 5),
  );
  const bevel = { depth: 0.04, bevelSize: 0.05, bevelThickness: 0.07, bevelSegments: 1 };
  const geometry = new ExtrudeGeometry(new Shape(outline), bevel).center().scale(size, size, size);
  return solid(geometry, { color: '#ffc933', emissive: '#b86e00', roughness: 0.3 });
}

export function createPlatform(): Group {
  const { x, y, z } = PLATFORM_SIZE;
  const glow = { color: '#9ff3ff', emissive: '#27b5c4', flatShading: true };
  return new Group().add(
    solid(new BoxGeometry(x, y - 0.02, z), { color: '#27b5c4' }),
    solid(new BoxGeometry(x - 0.5, y, z - 0.5), { color: '#fff6e4' }),
    solid(new CylinderGeometry(0.7, 0, 1.2, 5).translate(0, -0.8, 0), glow),
  );
}

/** With no instances yet: `EntityInstances` adds them. */
export function createCrates(): InstancedMesh {
  const canvas = Object.assign(document.createElement('canvas'), { width: 128, height: 128 });
  const pen = canvas.getContext('2d')!;
  pen.fillStyle = '#e0a55e';
  pen.fillRect(0, 0, 128, 128);
  pen.fillStyle = '#c58948';
  for (let y = 37; y < 100; y += 26) pen.fillRect(0, y, 128, 2);
  pen.strokeStyle = '#a5683a';
  pen.lineWidth = 16;
  pen.stroke(new Path2D('M8 8H120V120H8Z M8 8L120 120'));
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const box = new BoxGeometry(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE);
  const crates = new InstancedMesh(box, new MeshStandardMaterial({ map }), 0);
  crates.castShadow = crates.receiveShadow = true;
  return crates;
}
