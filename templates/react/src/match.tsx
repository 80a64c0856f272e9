import type { ReactNode } from 'react';
import { RelayInputProvider } from 'retick/client';
import { RunnerProvider, useVirtualJoystick } from 'retick/react';
import { connect } from './connect.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { Debug, Failure, Hud, Status } from './view/hud.js';
import { Rink } from './view/rink.js';

export function Match(): ReactNode {
  const joystick = useVirtualJoystick();
  return (
    <RunnerProvider
      game={game}
      createInputProvider={() => new RelayInputProvider(connect())}
      drainInputs={(_tick, addRPC) => sendControls(addRPC, joystick.current)}
      development={import.meta.env.DEV}
      fallback={<Status>Connecting…</Status>}
      renderError={(error) => <Failure error={error} />}
    >
      <Rink />
      <Hud />
      {import.meta.env.DEV && <Debug />}
    </RunnerProvider>
  );
}
