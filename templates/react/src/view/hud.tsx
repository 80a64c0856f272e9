import type { ReactNode } from 'react';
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
