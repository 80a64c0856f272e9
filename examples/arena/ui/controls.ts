import type { DrainInputs } from 'retick';
import { GamepadInput, Keyboard, Mouse, TouchJoystick, type Stick } from 'retick/pixi';
import { Controls, Dash } from '../game/gen/core.js';
import { AIM_STEPS, STICK_STEPS } from '../game/rules.js';
import type { Stage } from '../view/stage.js';
import { byId } from './dom.js';

const isTilted = ({ x, y }: Stick): boolean => x !== 0 || y !== 0;

/** Reads keyboard and mouse, gamepad and touch alike, once per tick. */
export function createControls(stage: Stage): DrainInputs {
  const keyboard = new Keyboard();
  const gamepad = new GamepadInput();
  const mouse = new Mouse(byId('surface'));
  const moveThumb = new TouchJoystick(byId('move-zone'), { color: '#86abff' });
  const aimThumb = new TouchJoystick(byId('aim-zone'), { color: '#ff8ad8' });
  let isDashTapped = false;
  byId('dash').addEventListener('pointerdown', () => (isDashTapped = true));

  const readAim = (): Stick | undefined => {
    const isClicking = mouse.takePress('left') || mouse.isDown('left');
    const ship = stage.playerPosition();
    if (isClicking && ship) return { x: mouse.x - ship.x, y: mouse.y - ship.y };
    return [aimThumb, gamepad.rightStick].find(isTilted);
  };

  return (_tick, addRPC) => {
    gamepad.poll();
    const move = [moveThumb, gamepad.leftStick].find(isTilted) ?? keyboard.stick;
    // Each change of a held input costs the others a rollback, so the aim is sent only while firing.
    const aim = readAim();
    const turns = aim ? Math.atan2(aim.y, aim.x) / (2 * Math.PI) : 0;
    addRPC(Controls, {
      moveX: Math.round(move.x * STICK_STEPS),
      moveY: Math.round(move.y * STICK_STEPS),
      aim: Math.round((turns + 1) * AIM_STEPS) % AIM_STEPS,
      fire: aim !== undefined,
    });

    const presses = [keyboard.takePress('Space'), mouse.takePress('right'), gamepad.takePress('rightBumper')];
    if (isDashTapped || presses.includes(true)) addRPC(Dash, {});
    isDashTapped = false;
  };
}
