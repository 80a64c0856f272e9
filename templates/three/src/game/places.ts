import { ECSSystem, Prefab } from 'retick';
import { Vector3, type Vector3Like } from 'retick/math';
import { Home, RigidBody, Transform3d } from './gen/core.js';

const AT_REST = {
  ...{ velocityX: 0, velocityY: 0, velocityZ: 0 },
  ...{ angularVelocityX: 0, angularVelocityY: 0, angularVelocityZ: 0 },
};

export const prefabAt = ({ x, y, z }: Vector3Like): Prefab =>
  Prefab.create().with(Transform3d, { positionX: x, positionY: y, positionZ: z });

export const prefabAtHome = ({ x, y, z }: Vector3Like): Prefab =>
  prefabAt({ x, y, z }).with(Home, { x, y, z });

/** What several systems need to know of where things are. */
@ECSSystem()
export class Places {
  constructor(
    private readonly transform: Transform3d,
    private readonly body: RigidBody,
    private readonly home: Home,
  ) {}

  of(entity: number): Vector3 {
    const { positionX, positionY, positionZ } = this.transform.unsafe;
    return new Vector3().read(positionX, positionY, positionZ, entity);
  }

  sendHome(entity: number): void {
    const { x, y, z, returns } = this.home.unsafe;
    const { positionX, positionY, positionZ } = this.transform.unsafe;
    new Vector3().read(x, y, z, entity).write(positionX, positionY, positionZ, entity);
    Object.assign(this.body.getCursor(entity), AT_REST);
    // The view draws no slide when this changes.
    returns[entity]++;
  }
}
