import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useFrame, useRunner } from 'retick/react';
import { createScene, type Scene } from './scene.js';

/** Pixi draws the rink on every frame, with no render of React's. */
export function Rink(): ReactNode {
  const runner = useRunner();
  const parent = useRef<HTMLDivElement>(null);
  const scene = useRef<Scene>(undefined);
  const [failure, setFailure] = useState<Error>();

  useEffect(() => {
    const creating = createScene(parent.current!, runner);
    let isMounted = true;
    creating.then((created) => (isMounted ? (scene.current = created) : created.dispose()), setFailure);
    return () => {
      isMounted = false;
      scene.current?.dispose();
      scene.current = undefined;
    };
    // Saving a file of the scene swaps in another `createScene`, which must then be called.
  }, [runner, createScene]);
  useFrame((elapsedMs) => {
    // Thrown from a frame, it stops the game and reaches `renderError`. Thrown from a render, it would blank the page.
    if (failure) throw failure;
    scene.current?.draw(elapsedMs);
  });

  return <div id="scene" ref={parent} />;
}
