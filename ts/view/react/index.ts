export { useFrame, useGameState, useRunner, useSignal, useStream, type SignalListeners } from './hooks.js';
export { RunnerProvider, type RunnerProviderProps } from './runner-provider.js';
export {
  useVirtualJoystick,
  VirtualJoystickProvider,
  type VirtualJoystickProviderProps,
} from './virtual-joystick.js';
