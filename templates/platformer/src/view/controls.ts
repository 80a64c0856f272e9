import type { AddRPC } from 'retick';
import { GamepadInput, Keyboard, TouchButton, TouchJoystick } from 'retick/pixi';
import { Jump, Punch, Steer } from '../game/gen/core.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;
const JUMP_KEYS = ['Space', 'KeyZ', 'KeyK'];
const PUNCH_KEYS = ['KeyX', 'KeyJ'];

const keyboard = new Keyboard();
const gamepad = new GamepadInput();
const thumb = new TouchJoystick(byId('scene'));
const touch = { jump: new TouchButton(byId('jump')), punch: new TouchButton(byId('punch')) };

const beyond = (least: number, tilt: number): number => (Math.abs(tilt) > least ? Math.sign(tilt) : 0);
const keyPresses = (codes: string[]): boolean[] => codes.map((code) => keyboard.takePress(code));

/** Call once for each tick, from `drainInputs`. */
export function sendControls(addRPC: AddRPC): void {
  gamepad.poll();
  const { x, y } = [thumb, gamepad.leftStick].find((stick) => stick.x || stick.y) ?? keyboard.stick;
  const holdsJump =
    JUMP_KEYS.some((code) => keyboard.isDown(code)) || gamepad.isDown('south') || touch.jump.isDown();
  // It takes more to aim than to run, so that a stick which strays drops nobody through a plank.
  addRPC(Steer, { x: beyond(0.25, x), y: beyond(0.65, y), holdsJump });
  if ([...keyPresses(JUMP_KEYS), gamepad.takePress('south'), touch.jump.takePress()].includes(true))
    addRPC(Jump, {});
  if ([...keyPresses(PUNCH_KEYS), gamepad.takePress('west'), touch.punch.takePress()].includes(true))
    addRPC(Punch, {});
}
