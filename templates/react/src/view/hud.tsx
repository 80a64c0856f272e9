import { type ReactNode, useEffect } from 'react';
import type { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { useGameState, useRunner } from 'retick/react';
import { describe, isOver } from '../connect.js';
import { Dash } from '../game/gen/core.js';
import { standingsOf } from './players.js';

export function Hud(): ReactNode {
  const runner = useRunner();
  const { connection } = runner.InputProviderInstance as RelayInputProvider;
  const status = useGameState(() => describe(connection));
  const offersRestart = useGameState(() => isOver(connection));
  const standings = useGameState(standingsOf);
  return (
    <>
      <Status offersRestart={offersRestart}>{status}</Status>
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

export function Status({
  children,
  offersRestart,
}: {
  children: ReactNode;
  offersRestart?: boolean;
}): ReactNode {
  return (
    <>
      <p id="status" role="status">
        {children}
      </p>
      {offersRestart && (
        <a id="restart" href="./">
          New game
        </a>
      )}
    </>
  );
}

export function Failure({ error }: { error: unknown }): ReactNode {
  return <Status offersRestart>{error instanceof Error ? error.message : String(error)}</Status>;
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
