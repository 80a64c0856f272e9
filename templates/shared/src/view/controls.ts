import type { AddRPC } from 'retick';
import { GamepadInput, Keyboard, type Stick } from 'retick/pixi';
import { Dash, Steer } from '../game/gen/core.js';

/** Each change of a held input makes the other players roll back, so analogue sticks move in steps. */
const inSteps = (tilt: number): number => Math.round(tilt * 8) / 8;

const keyboard = new Keyboard();
const gamepad = new GamepadInput();

/** Call once for each tick, from `drainInputs`. */
export function sendControls(addRPC: AddRPC, thumb: Stick): void {
  gamepad.poll();
  const { x, y } = [thumb, gamepad.leftStick].find((stick) => stick.x || stick.y) ?? keyboard.stick;
  addRPC(Steer, { x: inSteps(x), y: inSteps(y) });
  if (keyboard.takePress('Space') || gamepad.takePress('south')) addRPC(Dash, {});
}
