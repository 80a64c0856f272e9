import type { AddRPC } from 'retick';
import { GamepadInput, Keyboard, Mouse, TouchButton, TouchJoystick, type Stick } from 'retick/view';
import { Jump, Kick, Run } from '../game/gen/core.js';

const RADIANS_PER_PX = 0.003;
const STICK_RADIANS_PER_MS = 0.0025;
const MIN_PITCH = -0.1;
const MAX_PITCH = 1.2;

/** Each change of a held input makes the other players roll back, so a direction moves in steps. */
const inSteps = (tilt: number): number => Math.round(tilt * 16) / 16;
const isTilted = (stick: Stick): boolean => stick.x !== 0 || stick.y !== 0;

/** Where the player looks is theirs alone, and turns on every frame. The rules get only the way to run. */
export class Controls {
  yaw = 0;
  pitch = 0.33;
  private readonly keyboard = new Keyboard();
  private readonly gamepad = new GamepadInput();
  private readonly mouse: Mouse;
  private readonly thumbs: TouchJoystick[];
  private readonly jumpButton: TouchButton;
  private readonly kickButton: TouchButton;

  constructor(byId: (id: string) => HTMLElement) {
    this.mouse = new Mouse(byId('scene'));
    this.thumbs = [new TouchJoystick(byId('left-thumb')), new TouchJoystick(byId('right-thumb'))];
    this.jumpButton = new TouchButton(byId('jump'));
    this.kickButton = new TouchButton(byId('kick'));
    byId('scene').addEventListener('click', () => void this.mouse.lock());
  }

  /** Call on each frame. */
  look(elapsedMs: number): void {
    this.gamepad.poll();
    const moved = this.mouse.takeMovement();
    const stick = isTilted(this.thumbs[1]) ? this.thumbs[1] : this.gamepad.rightStick;
    this.yaw -= moved.x * RADIANS_PER_PX + stick.x * STICK_RADIANS_PER_MS * elapsedMs;
    const pitch = this.pitch + moved.y * RADIANS_PER_PX + stick.y * STICK_RADIANS_PER_MS * elapsedMs;
    this.pitch = Math.min(Math.max(pitch, MIN_PITCH), MAX_PITCH);
  }

  /** Call once for each tick, from `drainInputs`. */
  send(addRPC: AddRPC): void {
    const { keyboard, gamepad, mouse } = this;
    const { x, y } = [this.thumbs[0], gamepad.leftStick].find(isTilted) ?? keyboard.stick;
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    addRPC(Run, { x: inSteps(x * cos + y * sin), z: inSteps(y * cos - x * sin) });
    if (keyboard.takePress('Space') || gamepad.takePress('south') || this.jumpButton.takePress())
      addRPC(Jump, {});
    const hasClicked = mouse.takePress('left') && mouse.isLocked;
    if (hasClicked || keyboard.takePress('KeyE') || gamepad.takePress('west') || this.kickButton.takePress())
      addRPC(Kick, {});
  }
}
