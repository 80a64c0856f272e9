import { type ReactNode, useEffect } from 'react';
import { type AbstractInputProvider, LocalInputProvider } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { RunnerProvider, useVirtualJoystick } from 'retick/react';
import { connect } from './connect.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { Hud } from './view/hud.js';
import { Rink } from './view/rink.js';
import type { Status } from './view/status.js';

export function Match({ status, isOnline }: { status: Status; isOnline: boolean }): ReactNode {
  const joystick = useVirtualJoystick();
  const createInputProvider = (): AbstractInputProvider => {
    const provider = isOnline ? new RelayInputProvider(connect()) : new LocalInputProvider();
    status.follow(provider);
    return provider;
  };
  return (
    <RunnerProvider
      game={game}
      createInputProvider={createInputProvider}
      drainInputs={(_tick, addRPC) => sendControls(addRPC, joystick.current)}
      development={import.meta.env.DEV}
      renderError={(error) => <Failure status={status} error={error} />}
    >
      <Rink />
      <Hud />
    </RunnerProvider>
  );
}

/** It goes when a repair starts the runner again. */
function Failure({ status, error }: { status: Status; error: unknown }): ReactNode {
  useEffect(() => {
    status.fail(error);
    return () => status.recover();
  }, [status, error]);
  return null;
}
