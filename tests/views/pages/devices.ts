import { GamepadInput, Keyboard, Mouse, TouchButton, TouchJoystick } from 'retick/view';

const [left, right] = document.querySelectorAll('div');
const devices = {
  keyboard: new Keyboard(),
  mouse: new Mouse(right),
  gamepad: new GamepadInput(),
  button: new TouchButton(left.querySelector('button')!),
  leftThumb: new TouchJoystick(left, { radiusPx: 40, deadZone: 0 }),
  rightThumb: new TouchJoystick(right, { radiusPx: 40, deadZone: 0.5 }),
};

declare global {
  interface Window {
    devices: typeof devices;
  }
}
window.devices = devices;
