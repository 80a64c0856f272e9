import { checkOptionKeys } from '../../../bindings/check-options.js';
import { Buttons } from './buttons.js';
import { onFocusLost } from './focus.js';
import { AnalogStick, type Stick } from './stick.js';

/** In the order of the W3C standard layout. */
const BUTTON_NAMES = [
  ...['south', 'east', 'west', 'north', 'leftBumper', 'rightBumper', 'leftTrigger', 'rightTrigger'],
  ...['select', 'start', 'leftStick', 'rightStick', 'up', 'down', 'left', 'right'],
] as const;
export type GamepadButtonName = (typeof BUTTON_NAMES)[number];

export interface GamepadOptions {
  /** Which pad to read; by default, the first connected one with the standard layout. */
  readonly index?: number;
  /** The share of a stick's travel that reads as zero; 0.2 by default. */
  readonly deadZone?: number;
}

/** Without the standard layout an axis may be anything, such as a pedal or a trigger that rests at -1. */
function isUsable(pad: Gamepad | null): pad is Gamepad {
  return pad?.connected === true && pad.mapping === 'standard';
}

/** A gamepad. Browsers send no events for one, so call `poll` before reading it. */
export class GamepadInput {
  connected = false;
  private readonly left: AnalogStick;
  private readonly right: AnalogStick;
  private readonly buttons = new Buttons<GamepadButtonName>();
  private readonly listening = new AbortController();
  private focused: boolean;

  constructor(private readonly options: GamepadOptions = {}) {
    checkOptionKeys('GamepadInput', options, { index: true, deadZone: true });
    this.focused = document.hasFocus();
    const { signal } = this.listening;
    const { deadZone = 0.2 } = options;
    this.left = new AnalogStick(deadZone);
    this.right = new AnalogStick(deadZone);
    const refocus = (): void => void (this.focused = document.hasFocus() && !document.hidden);
    window.addEventListener('focus', refocus, { signal });
    document.addEventListener('visibilitychange', refocus, { signal });
    onFocusLost(() => this.loseFocus(), signal);
  }

  get leftStick(): Stick {
    return this.left;
  }

  get rightStick(): Stick {
    return this.right;
  }

  poll(): void {
    const pad = this.findPad();
    this.connected = pad !== undefined;
    if (!pad || !this.focused) return this.releaseAll();
    this.left.tilt(pad.axes[0] ?? 0, pad.axes[1] ?? 0);
    this.right.tilt(pad.axes[2] ?? 0, pad.axes[3] ?? 0);
    BUTTON_NAMES.forEach((name, index) => {
      if (pad.buttons[index]?.pressed) this.buttons.press(name);
      else this.buttons.release(name);
    });
  }

  isDown(button: GamepadButtonName): boolean {
    return this.buttons.isDown(button);
  }

  /** True once after a poll finds the button newly down. */
  takePress(button: GamepadButtonName): boolean {
    return this.buttons.takePress(button);
  }

  dispose(): void {
    this.listening.abort();
    this.loseFocus();
  }

  private findPad(): Gamepad | undefined {
    const { index } = this.options;
    try {
      const pads = navigator.getGamepads();
      return pads.find((pad) => isUsable(pad) && (index === undefined || pad.index === index)) ?? undefined;
    } catch {
      // The API is missing on some plain-http pages, and throws in a frame that may not use it.
      return undefined;
    }
  }

  private loseFocus(): void {
    this.focused = false;
    this.releaseAll();
  }

  private releaseAll(): void {
    this.left.tilt(0, 0);
    this.right.tilt(0, 0);
    this.buttons.releaseAll();
  }
}
