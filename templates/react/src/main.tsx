import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { VirtualJoystickProvider } from 'retick/react';
import { Match } from './match.js';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <VirtualJoystickProvider>
      <Match />
    </VirtualJoystickProvider>
  </StrictMode>,
);
