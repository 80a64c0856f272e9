import type { DrainInputs } from 'retick';
import { Steer } from '../game/gen/core.js';

const FULL_SPEED_PIXELS = 120;

/** Steers by the keys, or towards a pointer that is held down. */
export function createControls(canvas: HTMLCanvasElement): DrainInputs {
  const keys = new Set<string>();
  let pointer: PointerEvent | undefined;
  addEventListener('keydown', ({ code }) => keys.add(code));
  addEventListener('keyup', ({ code }) => keys.delete(code));
  addEventListener('blur', () => keys.clear());
  for (const name of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(name, (event) => (pointer = event.buttons ? event : undefined));
  }
  const held = (letter: string, arrow: string): number => Number(keys.has(letter) || keys.has(arrow));

  return (_tick, addRPC) => {
    if (pointer) {
      const x = pointer.clientX - canvas.clientWidth / 2;
      const y = pointer.clientY - canvas.clientHeight / 2;
      const scale = Math.max(Math.hypot(x, y), FULL_SPEED_PIXELS);
      addRPC(Steer, { x: x / scale, y: y / scale });
    } else {
      addRPC(Steer, {
        x: held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft'),
        y: held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp'),
      });
    }
  };
}
