// The view reads the game's state and never writes it, so it is free to use clocks, Math and three.js's math.
import type { ECSRunner } from 'retick';
import { playOnSignal } from 'retick/view';
import { Group, NeutralToneMapping, Scene, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Scored } from '../game/gen/core.js';
import levelUrl from '../game/level.glb?url';
import { addActors } from './actors.js';
import { FollowCamera } from './camera.js';
import { Confetti } from './confetti.js';
import type { Controls } from './controls.js';
import { colorOf } from './players.js';
import type { View } from './screen.js';
import { addSky } from './sky.js';

export async function createScene(parent: HTMLElement, runner: ECSRunner, controls: Controls): Promise<View> {
  const renderer = new WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = NeutralToneMapping;
  parent.append(renderer.domElement);

  // The rules collide with the triangles of the same file.
  const level = (await new GLTFLoader().loadAsync(levelUrl)).scene;
  const decorations = level.children.filter((part) => part.userData.collider === 'none');
  level.traverse((part) => (part.castShadow = part.receiveShadow = true));
  for (const decoration of decorations) decoration.traverse((part) => (part.castShadow = false));
  const bursts = new Group();
  const scene = new Scene().add(level, bursts);
  const clouds = addSky(scene);
  const actors = addActors(scene, runner);
  const camera = new FollowCamera(level.children.filter((part) => !decorations.includes(part)));
  const resizing = new ResizeObserver(() => {
    renderer.setDrawingBufferSize(parent.clientWidth, parent.clientHeight, Math.min(devicePixelRatio, 2));
    camera.fit(parent.clientWidth, parent.clientHeight);
  });
  resizing.observe(parent);

  // Confetti starts on the prediction, and goes if a rollback gives the points to someone else.
  const cheering = playOnSignal(runner.get(Scored), {
    play: ({ data }) => {
      const burst = new Confetti(data, colorOf(data.slot), 20 * data.points);
      bursts.add(burst);
      return burst;
    },
    undo: (burst) => burst.end(),
  });

  return {
    draw(elapsedMs) {
      const seconds = Math.max(elapsedMs, 0) / 1000;
      actors.update(elapsedMs);
      for (const burst of [...bursts.children] as Confetti[]) burst.advance(seconds);
      clouds.rotation.y += seconds / 200;
      camera.follow(actors.focus(), controls, seconds);
      renderer.render(scene, camera);
    },
    toScreen: (point) => camera.toScreen(point, parent),
    dispose() {
      resizing.disconnect();
      cheering.unsubscribe();
      actors.dispose();
      renderer.domElement.remove();
      renderer.dispose();
      renderer.forceContextLoss();
    },
  };
}
