import { checkOptionKeys } from '../../../bindings/check-options.js';
import { Buttons } from './buttons.js';
import { onFocusLost } from './focus.js';
import { AnalogStick, type Stick } from './stick.js';

export interface KeyboardOptions {
  /** Keys that must not scroll the page or press a focused button. Arrows and `Space` by default. */
  readonly capture?: readonly string[];
}

const SCROLLING_KEYS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Space'];
const TEXTLESS_INPUTS = new Set(['button', 'checkbox', 'color', 'file', 'radio', 'range', 'reset', 'submit']);

function isTyping(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0];
  if (target instanceof HTMLInputElement) return !TEXTLESS_INPUTS.has(target.type);
  if (target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement) return true;
  return target instanceof HTMLElement && target.isContentEditable;
}

/** Keys by `KeyboardEvent.code`, which names a place on the keyboard whatever the layout. */
export class Keyboard {
  private readonly keys = new Buttons<string>();
  private readonly direction = new AnalogStick(0);
  private readonly captured: ReadonlySet<string>;
  private readonly listening = new AbortController();

  constructor(options: KeyboardOptions = {}) {
    checkOptionKeys('Keyboard', options, { capture: true });
    const { signal } = this.listening;
    const releaseAll = (): void => this.keys.releaseAll();
    this.captured = new Set(options.capture ?? SCROLLING_KEYS);
    window.addEventListener('keydown', (event) => this.onKeyDown(event), { signal });
    window.addEventListener('keyup', (event) => this.onKeyUp(event), { signal, capture: true });
    // An open context menu swallows key-ups without blurring the window.
    window.addEventListener('contextmenu', (event) => event.defaultPrevented || releaseAll(), { signal });
    onFocusLost(releaseAll, signal);
  }

  /** WASD and the arrows as one direction; a diagonal is no longer than a straight. */
  get stick(): Stick {
    const held = (letter: string, arrow: string): number => Number(this.isDown(letter) || this.isDown(arrow));
    this.direction.tilt(
      held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft'),
      held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp'),
    );
    return this.direction;
  }

  isDown(code: string): boolean {
    return this.keys.isDown(code);
  }

  /** True once after the key goes down, even if it came up again between two ticks. */
  takePress(code: string): boolean {
    return this.keys.takePress(code);
  }

  dispose(): void {
    this.listening.abort();
    this.keys.releaseAll();
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (event.metaKey || isTyping(event)) return;
    if (this.captured.has(event.code) && !event.altKey) event.preventDefault();
    this.keys.press(event.code);
  }

  private onKeyUp(event: KeyboardEvent): void {
    // macOS reports no key-up for keys let go while Command is held.
    if (event.key === 'Meta') this.keys.releaseAll();
    else this.keys.release(event.code);
  }
}
