import type { ECSRunner } from 'retick';
import { type DisplayObject, EntityViews } from 'retick/pixi';
import {
  Banished,
  Banked,
  Caught,
  Explorer,
  Fizzled,
  Ownership,
  Picked,
  Player,
  Position,
  Shade,
  Spark,
  Things,
} from '../game/gen/core.js';
import { BRIGHT_LIGHT, HEARTH } from '../game/rules.js';
import { drawExplorer, drawGem, drawHearth, drawShade, drawSpark, flagstones } from './art.js';
import { Chart, fillBoxes } from './chart.js';
import { castLight, type Light } from './lantern.js';
import { type Pen, penOf, type Point, radial, ring } from './paint.js';
import { DANGER, FIRE, GEM, NIGHT, PLAYERS, SHADE } from './palette.js';

const FADE_IN_MS = 150;
const RIPPLE_MS = 500;

/** Where one entity is drawn. `EntityViews` moves it between ticks. */
class Marker implements DisplayObject {
  x = 0;
  y = 0;
  rotation = 0;
  ageMs = 0;
  removeFromParent(): void {}
  destroy(): void {}
}

interface Ripple extends Point {
  readonly colour: string;
  readonly radius: number;
  ageMs: number;
}

/** Draws all that the replica holds. It hides nothing itself: what is in the dark was never sent. */
export class Scene {
  readonly chart = new Chart();
  private readonly pen: Pen;
  private readonly floor: CanvasPattern;
  private readonly markers: EntityViews<Marker>;
  private ripples: Ripple[] = [];

  constructor(
    private readonly runner: ECSRunner,
    canvas: HTMLCanvasElement,
    private readonly map: HTMLCanvasElement,
  ) {
    this.pen = penOf(canvas);
    this.floor = flagstones(this.pen);
    this.markers = new EntityViews(runner, {
      filter: runner.get(Things),
      parent: { addChild: () => undefined },
      create: () => new Marker(),
      update: (marker, _entity, elapsedMs) => (marker.ageMs += elapsedMs),
      pose: { ...runner.get(Position).unsafe, teleportDistancePx: 60 },
    });
    const ripple = ({ x, y }: Point, colour: string, radius: number): unknown =>
      this.ripples.push({ x, y, colour, radius, ageMs: 0 });
    runner.get(Picked).Verified.subscribe(({ data, late }) => late ?? ripple(data, GEM, 40));
    runner.get(Caught).Verified.subscribe(({ data, late }) => late ?? ripple(data, DANGER, 120));
    runner.get(Banished).Verified.subscribe(({ data, late }) => late ?? ripple(data, SHADE, 70));
    runner.get(Fizzled).Predicted.subscribe(({ data, late }) => late ?? ripple(data, FIRE, 20));
    runner.get(Banked).Verified.subscribe(({ late }) => late ?? ripple({ x: HEARTH, y: HEARTH }, FIRE, 160));
  }

  draw(nowMs: number, elapsedMs: number): void {
    const { runner, pen, chart } = this;
    const slot = runner.InputProviderInstance.playerSlot;
    const own = runner.get(Player).explorer.get(slot);
    this.markers.update(elapsedMs);
    const eye = this.markers.get(own);
    if (!eye) return;
    const light = castLight(runner, eye, runner.get(Explorer).unsafe.light[own]);
    chart.add(light);

    this.centreOn(eye);
    chart.drawGround(pen);
    this.drawLight(light);
    drawHearth(pen, nowMs);
    for (const entity of runner.get(Things)) this.drawThing(entity, nowMs);
    this.drawRipples(elapsedMs);
    chart.drawMap(penOf(this.map), eye, PLAYERS[slot].colour);
  }

  private centreOn({ x, y }: Point): void {
    const { pen } = this;
    const { canvas } = pen;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [innerWidth, innerHeight].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = Math.sqrt(width * height) / (2.6 * BRIGHT_LIGHT);
    pen.reset();
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, width, height);
    pen.setTransform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
  }

  private drawLight({ centre, radius, outline, walls }: Light): void {
    const { pen, chart } = this;
    pen.fillStyle = this.floor;
    pen.fill(outline);
    pen.fillStyle = radial(
      pen,
      centre,
      radius,
      '#ffc47066',
      '#e0904833',
      '#2a1e2255',
      '#151826b0',
      '#141929',
    );
    pen.fill(outline);
    fillBoxes(pen, chart.walls.values(), '#303955');
    fillBoxes(pen, walls.values(), radial(pen, centre, radius, '#ffe2b0', '#c9a584', '#30395500'));
    fillBoxes(pen, chart.walls.values(), '#161a2be0', 3);
  }

  private drawThing(entity: number, nowMs: number): void {
    const { runner, pen } = this;
    const [explorer, shade, spark] = [runner.get(Explorer), runner.get(Shade), runner.get(Spark)];
    const marker = this.markers.get(entity) as Marker;
    pen.globalAlpha = spark.has(entity) ? 1 : Math.min(marker.ageMs / FADE_IN_MS, 1);
    if (explorer.has(entity)) {
      const { colour } = PLAYERS[runner.get(Ownership).unsafe.slot[entity]];
      drawExplorer(pen, marker, colour, explorer.unsafe.carried[entity], nowMs);
    } else if (shade.has(entity)) {
      drawShade(pen, marker, shade.unsafe.hunting[entity] === 1, nowMs);
    } else if (spark.has(entity)) {
      drawSpark(pen, marker, spark.unsafe.dx[entity], spark.unsafe.dy[entity]);
    } else {
      drawGem(pen, marker, nowMs);
    }
  }

  private drawRipples(elapsedMs: number): void {
    this.ripples = this.ripples.filter((ripple) => (ripple.ageMs += elapsedMs) < RIPPLE_MS);
    for (const { x, y, radius, colour, ageMs } of this.ripples) {
      const progress = Math.max(ageMs / RIPPLE_MS, 0);
      this.pen.globalAlpha = 1 - progress;
      ring(this.pen, x, y, radius * Math.sqrt(progress), colour, 4);
    }
  }
}
