export { GamepadInput, type GamepadButtonName, type GamepadOptions } from './devices/gamepad.js';
export { Keyboard, type KeyboardOptions } from './devices/keyboard.js';
export { Mouse, type MouseButton } from './devices/mouse.js';
export type { Stick } from './devices/stick.js';
export { TouchButton } from './devices/touch-button.js';
export { TouchJoystick, type TouchJoystickOptions } from './devices/touch-joystick.js';
export { EntityViews, type DisplayObject, type EntityViewsOptions } from './entity-views.js';
export type { PoseOptions } from './motion.js';
export { playOnSignal, type SignalEffect } from './signal-effects.js';
