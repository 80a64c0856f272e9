import { MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3, type Object3D } from 'three';

const DISTANCE = 8;
const EYE_HEIGHT = 1.3;
const WALL_GAP = 0.4;

/** Circles the player from behind, and comes closer when the level is in the way. */
export class FollowCamera extends PerspectiveCamera {
  private readonly subject = new Vector3(0, 2, 6);
  private readonly back = new Vector3();
  private readonly ray = new Raycaster(this.subject, this.back, 0, DISTANCE + WALL_GAP);
  private distance = DISTANCE;

  constructor(private readonly walls: Object3D[]) {
    super(55, 1, 0.25, 400);
  }

  follow(target: Vector3 | undefined, { yaw, pitch }: { yaw: number; pitch: number }, seconds: number): void {
    const { subject, back } = this;
    // Height follows late, which hides the steps of a stair.
    if (target) subject.set(target.x, MathUtils.damp(subject.y, target.y + EYE_HEIGHT, 8, seconds), target.z);
    back.setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
    const free = (this.ray.intersectObjects(this.walls).at(0)?.distance ?? this.ray.far) - WALL_GAP;
    this.distance = Math.max(Math.min(free, MathUtils.damp(this.distance, free, 3, seconds)), this.near);
    this.position.copy(subject).addScaledVector(back, this.distance);
    this.lookAt(subject);
  }

  /** In CSS pixels of the element that it fills, or nowhere for a point behind it. */
  toScreen(
    { x, y, z = 0 }: { x: number; y: number; z?: number },
    { clientWidth, clientHeight }: Element,
  ): Vector2 | undefined {
    const seen = new Vector3(x, y, z).project(this);
    if (Math.abs(seen.z) > 1) return undefined;
    return new Vector2(((1 + seen.x) / 2) * clientWidth, ((1 - seen.y) / 2) * clientHeight);
  }

  /** A tall screen gets a wider view. */
  fit(width: number, height: number): void {
    this.aspect = width / height;
    this.fov = this.aspect < 1 ? 75 : 55;
    this.updateProjectionMatrix();
  }
}
