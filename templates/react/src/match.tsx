import { type ReactNode, useState } from 'react';
import { RelayInputProvider } from 'retick/client';
import { RunnerProvider, useVirtualJoystick } from 'retick/react';
import { connect } from './connect.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { Debug, Failure, Hud, Joining } from './view/hud.js';
import { Rink } from './view/rink.js';

export function Match(): ReactNode {
  const joystick = useVirtualJoystick();
  const [provider, setProvider] = useState<RelayInputProvider>();
  const createInputProvider = (): RelayInputProvider => {
    const created = new RelayInputProvider(connect());
    setProvider(created);
    return created;
  };
  return (
    <RunnerProvider
      game={game}
      createInputProvider={createInputProvider}
      drainInputs={(_tick, addRPC) => sendControls(addRPC, joystick.current)}
      development={import.meta.env.DEV}
      fallback={<Joining provider={provider} />}
      renderError={(error) => <Failure error={error} />}
    >
      <Rink />
      <Hud />
      {import.meta.env.DEV && <Debug />}
    </RunnerProvider>
  );
}
