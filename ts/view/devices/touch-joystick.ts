import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { onFocusLost } from './focus.js';
import { AnalogStick, type Stick } from './stick.js';

export interface TouchJoystickOptions {
  /** How far the finger travels for a full tilt; 48 by default. */
  readonly radiusPx?: number;
  /** The share of that travel that reads as zero; 0.15 by default. */
  readonly deadZone?: number;
  /** Any CSS colour; white by default. */
  readonly color?: string;
}

export const JOYSTICK_KEYS: KeysOf<TouchJoystickOptions> = { radiusPx: true, deadZone: true, color: true };

function createDisc(className: string, radiusPx: number, color: string): HTMLElement {
  const disc = document.createElement('div');
  disc.className = className;
  Object.assign(disc.style, {
    position: 'absolute',
    left: `calc(50% - ${radiusPx}px)`,
    top: `calc(50% - ${radiusPx}px)`,
    width: `${2 * radiusPx}px`,
    height: `${2 * radiusPx}px`,
    borderRadius: '50%',
    background: `color-mix(in srgb, ${color} 18%, transparent)`,
    boxShadow: `inset 0 0 0 2px color-mix(in srgb, ${color} 45%, transparent)`,
    pointerEvents: 'none',
  });
  return disc;
}

/** A stick that appears wherever a finger lands in `zone`. Each follows one finger, so several work at once. */
export class TouchJoystick implements Stick {
  private readonly stick: AnalogStick;
  private readonly radiusPx: number;
  private readonly base: HTMLElement;
  private readonly knob: HTMLElement;
  private readonly formerTouchAction: string;
  private readonly listening = new AbortController();
  private finger: { readonly id: number; readonly startX: number; readonly startY: number } | undefined;

  constructor(
    private readonly zone: HTMLElement,
    options: TouchJoystickOptions = {},
  ) {
    checkOptionKeys('TouchJoystick', options, JOYSTICK_KEYS);
    const { radiusPx = 48, deadZone = 0.15, color = 'white' } = options;
    if (!(radiusPx > 0 && Number.isFinite(radiusPx))) {
      throw new RetickError('BadValue', `radiusPx must be a positive number, not ${radiusPx}`);
    }
    this.radiusPx = radiusPx;
    this.stick = new AnalogStick(deadZone);
    this.base = createDisc('retick-joystick', radiusPx, color);
    this.knob = this.base.appendChild(createDisc('retick-joystick-knob', radiusPx * 0.45, color));
    Object.assign(this.base.style, { position: 'fixed', zIndex: '1000' });
    this.formerTouchAction = zone.style.touchAction;
    zone.style.touchAction = 'none';

    const { signal } = this.listening;
    const lift = (event: PointerEvent): void => void (event.pointerId === this.finger?.id && this.release());
    zone.addEventListener('pointerdown', (event) => this.land(event), { signal });
    window.addEventListener('pointermove', (event) => this.drag(event), { signal, capture: true });
    window.addEventListener('pointerup', lift, { signal, capture: true });
    window.addEventListener('pointercancel', lift, { signal, capture: true });
    // A long press would open a menu and cancel the touch.
    zone.addEventListener('contextmenu', (event) => this.active && event.preventDefault(), { signal });
    onFocusLost(() => this.release(), signal);
  }

  get x(): number {
    return this.stick.x;
  }

  get y(): number {
    return this.stick.y;
  }

  /** Whether a finger is on the stick, tilted or not. */
  get active(): boolean {
    return this.finger !== undefined;
  }

  dispose(): void {
    this.listening.abort();
    this.release();
    this.zone.style.touchAction = this.formerTouchAction;
  }

  private land(event: PointerEvent): void {
    if (this.finger || event.pointerType === 'mouse') return;
    if (event.target instanceof Element && event.target.closest('a, button, input, select, textarea')) return;
    this.finger = { id: event.pointerId, startX: event.clientX, startY: event.clientY };
    this.base.style.left = `${event.clientX - this.radiusPx}px`;
    this.base.style.top = `${event.clientY - this.radiusPx}px`;
    this.knob.style.translate = '';
    (document.fullscreenElement ?? document.body).append(this.base);
  }

  private drag(event: PointerEvent): void {
    if (event.pointerId !== this.finger?.id) return;
    const { startX, startY } = this.finger;
    this.stick.tilt((event.clientX - startX) / this.radiusPx, (event.clientY - startY) / this.radiusPx);
    this.knob.style.translate = `${this.x * this.radiusPx}px ${this.y * this.radiusPx}px`;
  }

  private release(): void {
    this.finger = undefined;
    this.stick.tilt(0, 0);
    this.base.remove();
  }
}
