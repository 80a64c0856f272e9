import { Buttons } from './buttons.js';
import { onFocusLost } from './focus.js';

const BUTTON_MASKS = { left: 1, right: 2, middle: 4 } as const;
export type MouseButton = keyof typeof BUTTON_MASKS;
const BUTTON_NAMES = Object.keys(BUTTON_MASKS) as MouseButton[];

/** The mouse or pen over an element. A press must start on the element, and may end anywhere. */
export class Mouse {
  /** CSS pixels from the element's top left corner. */
  x = 0;
  y = 0;
  private readonly buttons = new Buttons<MouseButton>();
  private readonly listening = new AbortController();

  constructor(private readonly element: HTMLElement) {
    const { signal } = this.listening;
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
      window.addEventListener(type, (event) => this.onPointer(event), { signal, capture: true });
    }
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    onFocusLost(() => this.buttons.releaseAll(), signal);
  }

  isDown(button: MouseButton): boolean {
    return this.buttons.isDown(button);
  }

  /** True once after the button goes down, even if it came up again between two ticks. */
  takePress(button: MouseButton): boolean {
    return this.buttons.takePress(button);
  }

  dispose(): void {
    this.listening.abort();
    this.buttons.releaseAll();
  }

  private onPointer(event: PointerEvent): void {
    if (event.pointerType === 'touch') return;
    const { left, top } = this.element.getBoundingClientRect();
    this.x = event.clientX - left;
    this.y = event.clientY - top;
    // A second button arrives as a `pointermove` whose `button` is not -1.
    const mayPress = event.button !== -1 && event.composedPath().includes(this.element);
    for (const name of BUTTON_NAMES) {
      if ((event.buttons & BUTTON_MASKS[name]) === 0) this.buttons.release(name);
      else if (mayPress) this.buttons.press(name);
    }
  }
}
