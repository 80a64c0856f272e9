import { type ReactNode, useEffect, useRef } from 'react';
import { DebugPanel } from 'retick/debug';
import { useFrame, useRunner } from 'retick/react';
import { createScene } from './scene.js';
import { Screen } from './screen.js';

/** Pixi draws the rink on every frame, with no render of React's. */
export function Rink(): ReactNode {
  const runner = useRunner();
  const parent = useRef<HTMLDivElement>(null);
  const screen = useRef<Screen>(undefined);
  const failure = useRef<Error>(undefined);

  useEffect(() => {
    const own = new Screen(
      parent.current!,
      runner,
      createScene,
      (error) => (failure.current = error as Error),
    );
    const panel = import.meta.env.DEV ? new DebugPanel(runner, own.panelOptions()) : undefined;
    [screen.current, failure.current] = [own, undefined];
    void own.show();
    return () => {
      panel?.dispose();
      own.dispose();
    };
    // Saving a file of the scene swaps in another `createScene`, which must then be called.
  }, [runner, createScene]);
  useFrame((elapsedMs) => {
    // Thrown from a frame, it stops the game and reaches `renderError`. Thrown from a render, it would blank the page.
    if (failure.current) throw failure.current;
    screen.current?.draw(elapsedMs);
  });

  return <div id="scene" ref={parent} />;
}
