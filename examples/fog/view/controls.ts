import type { DrainInputs } from 'retick';
import { Keyboard, TouchButton, TouchJoystick } from 'retick/pixi';
import { Walk } from '../game/gen/core.js';

export function createControls(surface: HTMLElement, dimButton: HTMLElement): DrainInputs {
  const keyboard = new Keyboard();
  const thumb = new TouchJoystick(surface, { color: '#ffcf7d' });
  const dimmer = new TouchButton(dimButton);
  return (_tick, addRPC) => {
    const { x, y } = thumb.active ? thumb : keyboard.stick;
    addRPC(Walk, { x, y, dim: keyboard.isDown('Space') || dimmer.isDown() });
  };
}
