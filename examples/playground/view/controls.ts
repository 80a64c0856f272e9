import type { RunnerOptions } from 'retick';
import { Keyboard, TouchButton } from 'retick/view';
import { Blast, Drive, Drop, Hand, Reset } from '../game/gen/core.js';
import type { Camera } from './camera.js';

const DROP_EVERY_TICKS = 6;
/** Each change of a held input makes the others roll back, so a trembling hand is rounded. */
const STEPS_PER_METER = 20;

export const byId = (id: string): HTMLElement => document.getElementById(id)!;

export function createControls(camera: Camera): RunnerOptions['drainInputs'] {
  const { canvas } = camera;
  const keyboard = new Keyboard();
  const touch = new TouchButton(canvas);
  const [left, right, drop, blast, reset] = ['left', 'right', 'drop', 'blast', 'reset'].map(
    (id) => new TouchButton(byId(id)),
  );
  let hand = { x: 0, y: 12 };
  const follow = (event: PointerEvent): void => {
    const { x, y } = camera.toWorld(event);
    hand = {
      x: Math.round(x * STEPS_PER_METER) / STEPS_PER_METER,
      y: Math.round(y * STEPS_PER_METER) / STEPS_PER_METER,
    };
  };
  canvas.addEventListener('pointerdown', follow);
  canvas.addEventListener('pointermove', follow);

  return (tick, addRPC) => {
    addRPC(Hand, { ...hand, pressed: touch.isDown() });
    const throttle = Math.sign(keyboard.stick.x) + Number(right.isDown()) - Number(left.isDown());
    addRPC(Drive, { throttle });
    const isDropping = (keyboard.isDown('KeyE') || drop.isDown()) && tick % DROP_EVERY_TICKS === 0;
    if (keyboard.takePress('KeyE') || drop.takePress() || isDropping) addRPC(Drop);
    if (keyboard.takePress('Space') || blast.takePress()) addRPC(Blast);
    if (keyboard.takePress('KeyR') || reset.takePress()) addRPC(Reset);
  };
}
