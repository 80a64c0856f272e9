import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { VirtualJoystickProvider } from 'retick/react';
import { Match } from './match.js';
import { Status } from './view/status.js';

const status = new Status(() => start(false));
const root = createRoot(document.getElementById('root')!, { onUncaughtError: (error) => status.fail(error) });

function start(isOnline: boolean): void {
  root.render(
    <StrictMode>
      <VirtualJoystickProvider>
        <Match key={String(isOnline)} status={status} isOnline={isOnline} />
      </VirtualJoystickProvider>
    </StrictMode>,
  );
}

start(true);
