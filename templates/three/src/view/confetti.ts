import {
  InstancedMesh,
  MeshBasicMaterial,
  Object3D,
  OctahedronGeometry,
  Vector3,
  type Vector3Like,
} from 'three';

const LIFE_SECONDS = 0.9;
const piece = new Object3D();
const geometry = new OctahedronGeometry(0.11);

/** A burst that removes itself. */
export class Confetti extends InstancedMesh<OctahedronGeometry, MeshBasicMaterial> {
  private readonly velocities: Vector3[];
  private age = 0;

  constructor(at: Vector3Like, color: string, pieces: number) {
    super(geometry, new MeshBasicMaterial({ color }), pieces);
    this.position.copy(at);
    this.frustumCulled = false;
    this.velocities = Array.from({ length: pieces }, () =>
      new Vector3().randomDirection().multiplyScalar(2 + (Math.random() * pieces) / 12),
    );
  }

  advance(seconds: number): void {
    const age = (this.age += seconds);
    if (age >= LIFE_SECONDS) return this.end();
    this.velocities.forEach((velocity, i) => {
      piece.position.copy(velocity).multiplyScalar(age).y += 3 * age - 5 * age * age;
      piece.rotation.set(i + 9 * age, i, 0);
      piece.scale.setScalar(1 - (age / LIFE_SECONDS) ** 3);
      piece.updateMatrix();
      this.setMatrixAt(i, piece.matrix);
    });
    this.instanceMatrix.needsUpdate = true;
  }

  end(): void {
    this.removeFromParent();
    this.material.dispose();
    this.dispose();
  }
}
