import type { ECSRunner } from 'retick';
import { Physics, type Point } from 'retick/physics2d';
import { EntityViews, playOnSignal } from 'retick/view';
import { Blasted, Bodies, Look, type Paint, Player, RigidBody, Transform2d } from '../game/gen/core.js';
import { BLAST_RADIUS } from '../game/rules.js';
import type { Camera } from './camera.js';
import { Figure, INK, PLAYER_COLORS } from './figures.js';

const FLASH_MS = 300;

interface Flash extends Point {
  readonly slot: number;
  ageMs: number;
}

/** Draws the yard on a plain canvas. */
export class Scene {
  private readonly context: CanvasRenderingContext2D;
  private readonly figures = new Set<Figure>();
  private readonly flashes = new Set<Flash>();
  private readonly views: EntityViews<Figure>;

  constructor(
    private readonly runner: ECSRunner,
    private readonly camera: Camera,
  ) {
    this.context = camera.canvas.getContext('2d')!;
    const { positionX, positionY, rotation } = runner.get(Transform2d).unsafe;
    const { paint, slot } = runner.get(Look).unsafe;
    const body = runner.get(RigidBody);
    this.views = new EntityViews(runner, {
      filter: runner.get(Bodies),
      create: (entity) => new Figure(body.getCursor(entity).shapes, paint[entity] as Paint, slot[entity]),
      add: (figure) => this.figures.add(figure),
      remove: (figure) => this.figures.delete(figure),
      pose: { x: positionX, y: positionY, rotation, teleportDistancePx: 6 },
      place: (figure, pose) => Object.assign(figure, pose),
    });
    playOnSignal(runner.get(Blasted), {
      play: ({ data }) => {
        const flash = { ...data, ageMs: 0 };
        this.flashes.add(flash);
        return flash;
      },
      undo: (flash) => this.flashes.delete(flash),
    });
  }

  draw(elapsedMs: number): void {
    const { context, camera, runner } = this;
    const { canvas } = camera;
    const ownSlot = runner.InputProviderInstance.playerSlot;
    const player = runner.get(Player);
    this.views.update(elapsedMs);
    // The yard holds still under a hand.
    const followed = player.present[ownSlot] && !player.pressed[ownSlot];
    camera.update(followed ? this.views.get(player.car.get(ownSlot))?.x : undefined, elapsedMs);

    canvas.width = canvas.clientWidth * Math.min(devicePixelRatio, 2);
    canvas.height = canvas.clientHeight * Math.min(devicePixelRatio, 2);
    camera.apply(context);
    context.lineJoin = context.lineCap = 'round';
    this.drawRopes();
    for (const figure of this.figures) figure.draw(context);
    for (const flash of this.flashes) this.drawFlash(flash, elapsedMs);
    player.present.forEach((present, slot) => present && this.drawHand(slot));
  }

  private drawRopes(): void {
    const physics = this.runner.get(Physics);
    for (const id of physics.jointIds()) {
      const { type, anchorA, b } = physics.getJoint(id)!;
      const figure = type === 'distance' && this.views.get(b);
      if (figure) this.line(anchorA, figure, INK);
      if (figure) this.disc(anchorA, 0.25, INK);
    }
  }

  private drawHand(slot: number): void {
    const { x, y, grip } = this.runner.get(Player);
    const hand = { x: x[slot], y: y[slot] };
    const joint = this.runner.get(Physics).getJoint(grip[slot]);
    if (joint) this.line(hand, joint.anchor, PLAYER_COLORS[slot]);
    this.disc(hand, joint ? 0.3 : 0.38, 'white');
    this.disc(hand, joint ? 0.2 : 0.28, PLAYER_COLORS[slot]);
  }

  private drawFlash(flash: Flash, elapsedMs: number): void {
    const age = (flash.ageMs += elapsedMs) / FLASH_MS;
    if (age >= 1) return void this.flashes.delete(flash);
    this.context.globalAlpha = 0.6 * (1 - age);
    this.disc(flash, BLAST_RADIUS * Math.sqrt(Math.max(0, age)), PLAYER_COLORS[flash.slot]);
    this.context.globalAlpha = 1;
  }

  private line(from: Point, to: Point, color: string): void {
    const { context } = this;
    context.strokeStyle = color;
    context.lineWidth = 0.1;
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }

  private disc({ x, y }: Point, radius: number, color: string): void {
    const { context } = this;
    context.fillStyle = color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}
