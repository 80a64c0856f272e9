import { Buttons } from './buttons.js';
import { onFocusLost } from './focus.js';
import { hasPointerLock, requestPointerLock } from './pointer-lock.js';

const BUTTON_MASKS = { left: 1, right: 2, middle: 4 } as const;
export type MouseButton = keyof typeof BUTTON_MASKS;
const BUTTON_NAMES = Object.keys(BUTTON_MASKS) as MouseButton[];

/** The mouse or pen over an element. A press must start on the element, and may end anywhere. */
export class Mouse {
  /** CSS pixels from the element's top left corner. */
  x = 0;
  y = 0;
  private movedX = 0;
  private movedY = 0;
  private readonly buttons = new Buttons<MouseButton>();
  private readonly listening = new AbortController();

  constructor(private readonly element: HTMLElement) {
    const { signal } = this.listening;
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
      window.addEventListener(type, (event) => this.onPointer(event), { signal, capture: true });
    }
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    onFocusLost(() => this.letGo(), signal);
  }

  /** Whether the pointer is locked to the element. Escape, or leaving the window, frees it. */
  get isLocked(): boolean {
    return hasPointerLock(this.element);
  }

  isDown(button: MouseButton): boolean {
    return this.buttons.isDown(button);
  }

  /** True once after the button goes down, even if it came up again between two ticks. */
  takePress(button: MouseButton): boolean {
    return this.buttons.takePress(button);
  }

  /** How far the mouse has moved since the last call, while it was locked or dragging from the element. */
  takeMovement(): { x: number; y: number } {
    const movement = { x: this.movedX, y: this.movedY };
    this.movedX = this.movedY = 0;
    return movement;
  }

  /** Hides the pointer and keeps it on the element. Call it on a click or a key. False if the browser refuses. */
  async lock(): Promise<boolean> {
    const { signal } = this.listening;
    if (signal.aborted) return false;
    if (!this.isLocked && !(await requestPointerLock(this.element))) return false;
    if (signal.aborted) this.unlock();
    return !signal.aborted;
  }

  unlock(): void {
    if (this.isLocked) document.exitPointerLock();
  }

  dispose(): void {
    this.listening.abort();
    this.letGo();
    this.unlock();
  }

  private letGo(): void {
    this.buttons.releaseAll();
    this.movedX = this.movedY = 0;
  }

  private onPointer(event: PointerEvent): void {
    if (event.pointerType === 'touch') return;
    const { left, top } = this.element.getBoundingClientRect();
    this.x = event.clientX - left;
    this.y = event.clientY - top;
    if (event.type === 'pointermove' && (this.isLocked || BUTTON_NAMES.some((name) => this.isDown(name)))) {
      this.movedX += event.movementX;
      this.movedY += event.movementY;
    }
    // A second button arrives as a `pointermove` whose `button` is not -1.
    const mayPress = event.button !== -1 && event.composedPath().includes(this.element);
    for (const name of BUTTON_NAMES) {
      if ((event.buttons & BUTTON_MASKS[name]) === 0) this.buttons.release(name);
      else if (mayPress) this.buttons.press(name);
    }
  }
}
