import { Document, NodeIO, Primitive } from '@gltf-transform/core';
import { join } from 'node:path';

/** Every mesh is one square, from -1 to 1. Gives the file's path. */
export async function writeYard(folder: string, extension: 'glb' | 'gltf'): Promise<string> {
  const document = new Document();
  const buffer = document.createBuffer();
  const meshOf = (mode, ...xz: number[]) => {
    const positions = Float32Array.from(xz.flatMap((x, i) => (i % 2 ? [] : [x, 0, xz[i + 1]])));
    const accessor = document.createAccessor().setType('VEC3').setArray(positions).setBuffer(buffer);
    return document
      .createMesh()
      .addPrimitive(document.createPrimitive().setMode(mode).setAttribute('POSITION', accessor));
  };
  const square = meshOf(Primitive.Mode.TRIANGLES, -1, -1, -1, 1, 1, -1, 1, -1, -1, 1, 1, 1);
  const strip = meshOf(Primitive.Mode.TRIANGLE_STRIP, -1, -1, -1, 1, 1, -1, 1, 1);
  const node = (name: string) => document.createNode(name);
  const floor = node('Floor').setMesh(square).setScale([10, 1, 10]);
  floor.addChild(node('Shelf').setMesh(strip).setTranslation([-0.5, 2, 0]).setScale([-0.1, 1, 0.1]));
  floor.addChild(node('Spawn').setTranslation([0.5, 1, 0]).setExtras({ team: 2 }));
  const grass = node('Grass').setExtras({ collider: 'none' }).addChild(node('Blade').setMesh(square));
  const lift = node('Lift').setMesh(square).setExtras({ collider: 'separate' }).setTranslation([30, 4, 0]);
  lift.setScale([3, 1, 1]).setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  document.createScene().addChild(floor).addChild(grass).addChild(lift);
  const path = join(folder, `yard.${extension}`);
  await new NodeIO().write(path, document);
  return path;
}
