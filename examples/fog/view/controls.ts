import type { DrainInputs } from 'retick';
import { Keyboard, Mouse, TouchButton, TouchJoystick } from 'retick/pixi';
import { Throw, Walk } from '../game/gen/core.js';

export function createControls(surface: HTMLElement, dim: HTMLElement, spark: HTMLElement): DrainInputs {
  const [keyboard, mouse] = [new Keyboard(), new Mouse(surface)];
  const thumb = new TouchJoystick(surface, { color: '#ffcf7d' });
  const [dimmer, thrower] = [new TouchButton(dim), new TouchButton(spark)];
  let heading = 0;
  return (_tick, addRPC) => {
    const { x, y } = thumb.active ? thumb : keyboard.stick;
    addRPC(Walk, { x, y, dim: keyboard.isDown('Space') || dimmer.isDown() });
    if (x !== 0 || y !== 0) heading = Math.atan2(y, x);
    // The explorer is in the middle of the screen.
    if (mouse.takePress('left'))
      addRPC(Throw, { angle: Math.atan2(mouse.y - innerHeight / 2, mouse.x - innerWidth / 2) });
    if (keyboard.takePress('KeyF') || thrower.takePress()) addRPC(Throw, { angle: heading });
  };
}
