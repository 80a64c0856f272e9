import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import type { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { useGameState, useRunner } from 'retick/react';
import { describe, isOver } from '../connect.js';
import { Dash } from '../game/gen/core.js';
import { standingsOf } from './players.js';

export function Hud(): ReactNode {
  const runner = useRunner();
  const provider = runner.InputProviderInstance as RelayInputProvider;
  const status = useGameState(() => describe(provider));
  const offersRestart = useGameState(() => isOver(provider.connection));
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

/** Until there is a runner. */
export function Joining({ provider }: { provider: RelayInputProvider | undefined }): ReactNode {
  const status = useSyncExternalStore(
    (onChange) => {
      const subscription = provider?.connection.onChange.subscribe(onChange);
      return () => subscription?.unsubscribe();
    },
    () => (provider ? describe(provider) : 'Connecting…'),
  );
  return <Status>{status}</Status>;
}

function Status({ children, offersRestart }: { children: ReactNode; offersRestart?: boolean }): ReactNode {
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
