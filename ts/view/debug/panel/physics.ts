import type { PhysicsInspector } from '../../../simulation/inspection/physics-inspector.js';
import type { Stroke, WorldPoint } from '../../../simulation/phases/engines.js';
import { element, section } from '../ui/dom.js';

interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

export interface DebugCamera {
  /** The element that the game draws in. */
  readonly canvas: Element;
  /** In CSS pixels from that element's corner, or `undefined` for a point behind the camera. */
  toScreen(point: WorldPoint): ScreenPoint | undefined;
}

interface Line {
  readonly stroke: Stroke;
  readonly from: WorldPoint;
  readonly to: WorldPoint;
}

/** Later ones are drawn on top. */
const COLORS: Record<Stroke, string> = {
  static: '#6fe08a',
  kinematic: '#62b6ff',
  asleep: '#9aa3b5',
  awake: '#ff7ad9',
  sensor: '#ffe066',
  joint: '#4ff0e6',
  contact: '#ff5a4a',
};
const MAP_MARGIN_PX = 6;

/** Looks along z at all of the lines. */
function fitted(
  lines: readonly Line[],
  { width, height }: DOMRect,
  isYDown: boolean,
): DebugCamera['toScreen'] {
  const [low, high] = [Infinity, -Infinity].map((start) => ({ x: start, y: start }));
  for (const { x, y } of lines.flatMap(({ from, to }) => [from, to])) {
    [low.x, low.y] = [Math.min(low.x, x), Math.min(low.y, y)];
    [high.x, high.y] = [Math.max(high.x, x), Math.max(high.y, y)];
  }
  const scale = Math.min(
    (width - 2 * MAP_MARGIN_PX) / (high.x - low.x),
    (height - 2 * MAP_MARGIN_PX) / (high.y - low.y),
  );
  return ({ x, y }) => ({
    x: width / 2 + (x - (low.x + high.x) / 2) * scale,
    y: height / 2 + (y - (low.y + high.y) / 2) * (isYDown ? scale : -scale),
  });
}

/** Draws the engine's shapes, contacts and joints over the game, or on a map if the camera is not known. */
export class PhysicsSection {
  readonly node: HTMLElement;
  /** To go behind the panel. */
  readonly overlays: readonly HTMLElement[];
  private readonly canvas = element('canvas', { ariaLabel: 'Physics' });
  private readonly shown = new Set(Object.keys(COLORS) as Stroke[]);

  constructor(
    private readonly physics: PhysicsInspector,
    private readonly camera: DebugCamera | undefined,
  ) {
    const legend = element(
      'div',
      { className: 'row' },
      ...[...this.shown].map((stroke) => this.toggle(stroke)),
    );
    this.canvas.style.cssText = camera
      ? 'position: fixed; z-index: 2147483646; pointer-events: none'
      : 'display: block; width: 100%; height: 220px';
    this.overlays = camera ? [this.canvas] : [];
    this.node = section('Physics', legend, ...(camera ? [] : [this.canvas]));
    this.clear();
  }

  clear(): void {
    this.canvas.hidden = this.camera !== undefined;
  }

  draw(): void {
    const { canvas, camera, physics } = this;
    const lines: Line[] = [];
    physics.draw((stroke, from, to) => lines.push({ stroke, from, to }));

    canvas.hidden = false;
    const area = (camera?.canvas ?? canvas).getBoundingClientRect();
    for (const side of camera ? (['left', 'top', 'width', 'height'] as const) : [])
      canvas.style[side] = `${area[side]}px`;
    canvas.width = area.width * devicePixelRatio;
    canvas.height = area.height * devicePixelRatio;
    const context = canvas.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineWidth = camera ? 1.5 : 1;

    const view = camera ?? { toScreen: fitted(lines, area, physics.isYDown) };
    for (const [kind, color] of Object.entries(COLORS)) {
      if (!this.shown.has(kind as Stroke)) continue;
      context.beginPath();
      for (const { stroke, from, to } of lines) {
        // A copy, since a camera may give the same object each time.
        const start = stroke === kind && view.toScreen(from);
        if (!start) continue;
        const { x, y } = start;
        const end = view.toScreen(to);
        if (!end) continue;
        context.moveTo(x, y);
        context.lineTo(end.x, end.y);
      }
      context.strokeStyle = color;
      context.stroke();
    }
  }

  private toggle(stroke: Stroke): HTMLElement {
    const box = element('input', { type: 'checkbox', checked: true });
    box.onchange = () => this.shown[box.checked ? 'add' : 'delete'](stroke);
    // With the focus, it would take the game's space bar.
    box.onclick = ({ detail }) => detail > 0 && box.blur();
    const label = element('label', {}, box, ` ${stroke}`);
    label.style.color = COLORS[stroke];
    return label;
  }
}
