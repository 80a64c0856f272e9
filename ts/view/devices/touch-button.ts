import { Buttons } from './buttons.js';
import { onFocusLost } from './focus.js';

/** An element of the page as a button to hold or tap. It works while other fingers are down, as a click does not. */
export class TouchButton {
  private readonly state = new Buttons<'button'>();
  private readonly fingers = new Set<number>();
  private readonly formerTouchAction: string;
  private readonly listening = new AbortController();

  constructor(private readonly element: HTMLElement) {
    this.formerTouchAction = element.style.touchAction;
    element.style.touchAction = 'none';

    const { signal } = this.listening;
    element.addEventListener('pointerdown', (event) => this.land(event), { signal });
    for (const type of ['pointerup', 'pointercancel'] as const)
      window.addEventListener(type, (event) => this.lift(event), { signal, capture: true });
    // A long press would open a menu and cancel the touch.
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    onFocusLost(() => this.releaseAll(), signal);
  }

  isDown(): boolean {
    return this.state.isDown('button');
  }

  /** True once after the button goes down, even if it came up again between two ticks. */
  takePress(): boolean {
    return this.state.takePress('button');
  }

  dispose(): void {
    this.listening.abort();
    this.releaseAll();
    this.element.style.touchAction = this.formerTouchAction;
  }

  private land({ button, pointerId }: PointerEvent): void {
    if (button !== 0) return;
    this.fingers.add(pointerId);
    this.state.press('button');
  }

  private lift({ pointerId }: PointerEvent): void {
    this.fingers.delete(pointerId);
    if (this.fingers.size === 0) this.state.release('button');
  }

  private releaseAll(): void {
    this.fingers.clear();
    this.state.releaseAll();
  }
}
