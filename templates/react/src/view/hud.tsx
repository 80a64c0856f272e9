import { type ReactNode, useEffect } from 'react';
import { DebugPanel } from 'retick/debug';
import { useGameState, useRunner } from 'retick/react';
import { Dash } from '../game/gen/core.js';
import { standingsOf } from './players.js';

export function Hud(): ReactNode {
  const runner = useRunner();
  const standings = useGameState(standingsOf);
  return (
    <>
      <ol id="scores">
        {standings.map(({ name, color, score }) => (
          <li key={name} style={{ color }} data-score={score}>
            {name}
          </li>
        ))}
      </ol>
      <p id="help">WASD or arrows to move · Space to dash</p>
      <button id="dash" onPointerDown={() => runner.addRPC(Dash, {})}>
        Dash
      </button>
    </>
  );
}

/** The F3 panel. */
export function Debug(): ReactNode {
  const runner = useRunner();
  useEffect(() => {
    const panel = new DebugPanel(runner);
    return () => panel.dispose();
  }, [runner]);
  return null;
}
