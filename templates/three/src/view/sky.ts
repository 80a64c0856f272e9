import {
  BackSide,
  Color,
  DirectionalLight,
  Float32BufferAttribute,
  Fog,
  HemisphereLight,
  IcosahedronGeometry,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Object3D,
  SphereGeometry,
  type Scene,
} from 'three';

const ZENITH = new Color('#3f97ee');
const HORIZON = new Color('#d9f0ff');
const DEPTHS = new Color('#9fc3f5');
const CLOUDS = 36;
const PUFFS = 4;

function createDome(): Mesh {
  const geometry = new SphereGeometry(300, 16, 24);
  const { position } = geometry.attributes;
  const colors = Array.from({ length: position.count }, (_, i) => {
    const height = position.getY(i) / 300;
    return HORIZON.clone()
      .lerp(height > 0 ? ZENITH : DEPTHS, Math.min(Math.abs(height) * 2.6, 1))
      .toArray();
  });
  geometry.setAttribute('color', new Float32BufferAttribute(colors.flat(), 3));
  return new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, toneMapped: false }),
  );
}

function createClouds(): Object3D {
  const material = new MeshLambertMaterial({ color: '#d5dcea', emissive: '#9fb0d0', flatShading: true });
  const clouds = new InstancedMesh(new IcosahedronGeometry(1, 1), material, CLOUDS * PUFFS);
  const puff = new Object3D();
  MathUtils.seededRandom(7);
  const between = (low: number, high: number): number => MathUtils.lerp(low, high, MathUtils.seededRandom());
  for (let cloud = 0; cloud < CLOUDS; cloud++) {
    const [angle, radius, height, size] = [cloud * 2.4, between(50, 120), between(-24, 16), between(3, 6)];
    for (let i = 0; i < PUFFS; i++) {
      const bulk = size * (i % (PUFFS - 1) === 0 ? between(0.5, 0.7) : between(0.8, 1.1));
      puff.position.setFromCylindricalCoords(radius, angle + (i * size) / radius, height + bulk / 3);
      puff.scale.set(bulk, bulk * 0.6, bulk);
      puff.updateMatrix();
      clouds.setMatrixAt(cloud * PUFFS + i, puff.matrix);
    }
  }
  return clouds;
}

function createSun(): DirectionalLight {
  const sun = new DirectionalLight('#fff1d6', 1.9);
  sun.position.set(-22, 36, 14);
  sun.target.position.set(0, 0, -8);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.06;
  sun.shadow.radius = 2;
  Object.assign(sun.shadow.camera, { left: -27, right: 27, top: 27, bottom: -27, near: 15, far: 80 });
  return sun;
}

/** Gives the clouds, for the caller to turn. */
export function addSky(scene: Scene): Object3D {
  const [sun, clouds] = [createSun(), createClouds()];
  scene.fog = new Fog(HORIZON, 40, 190);
  scene.add(createDome(), clouds, sun, sun.target, new HemisphereLight('#dbe9ff', '#ecd8cb', 2));
  return clouds;
}
