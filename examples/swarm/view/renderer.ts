import type { ECSRunner } from 'retick';
import { GpuMirror, WebGl2Backend } from 'retick/gpu';
import { Asleep, Body, Pilot, Position } from '../game/gen/core.js';
import { CELL_WIDTH, Terrain } from '../game/terrain.js';
import { BodyPass, type Primitive } from './body-pass.js';
import { GroundPass } from './ground-pass.js';
import type { Camera } from './program.js';

const MAP_SHARE = 0.3;
const MAP_INSET_PIXELS = 12;

function hasGpu(gl: WebGL2RenderingContext): boolean {
  const name = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return !/swiftshader|llvmpipe|basic render/i.test(String(gl.getParameter(name)));
}

/** Draws the world around this player's beacon, and all of it again as a map. */
export class Renderer {
  readonly mirror: GpuMirror<WebGLBuffer>;
  readonly primitive: Primitive;
  /** The last flush that had anything to upload. Frames between two ticks have nothing. */
  readonly upload = { ranges: 0, bytes: 0 };
  /** World units from the top of the view to its bottom. */
  private viewHeight = 1700;
  private readonly gl: WebGL2RenderingContext;
  private readonly terrain: Terrain;
  private passes: { ground: GroundPass; bodies: BodyPass; map: BodyPass } | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly runner: ECSRunner,
    alwaysInstanced: boolean,
  ) {
    const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error('This example needs WebGL2');
    this.gl = gl;
    this.primitive = alwaysInstanced || hasGpu(gl) ? 'instances' : 'points';
    this.terrain = runner.get(Terrain);
    this.mirror = new GpuMirror(runner, new WebGl2Backend(gl), { components: [Position, Body, Asleep] });
    // The mirror restores its own buffers. Shaders and textures are ours to make again.
    canvas.addEventListener('webglcontextlost', () => (this.passes = undefined));
  }

  zoom(factor: number): void {
    this.viewHeight = Math.min(Math.max(this.viewHeight * factor, CELL_WIDTH), 2 * this.terrain.width);
  }

  draw(): void {
    const { gl, canvas } = this;
    if (gl.isContextLost()) return;
    const flushed = this.mirror.flush();
    if (flushed.ranges > 0) Object.assign(this.upload, flushed);
    const { ground, bodies, map } = (this.passes ??= {
      ground: new GroundPass(gl, this.terrain),
      bodies: new BodyPass(gl, this.mirror, this.primitive),
      map: new BodyPass(gl, this.mirror, 'points'),
    });
    ground.update();

    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.clear(0, 0, width, height, 0.02);
    this.drawWorld(ground, bodies, this.followingCamera(width, height));

    const side = Math.round(Math.min(width, height) * MAP_SHARE);
    const left = width - side - MAP_INSET_PIXELS;
    const half = this.terrain.width / 2;
    this.clear(left - 1, MAP_INSET_PIXELS - 1, side + 2, side + 2, 0.4);
    this.clear(left, MAP_INSET_PIXELS, side, side, 0);
    this.drawWorld(ground, map, {
      x: half,
      y: half,
      halfWidth: half,
      halfHeight: half,
      unitsPerPixel: (2 * half) / side,
    });
  }

  private clear(left: number, bottom: number, width: number, height: number, grey: number): void {
    const { gl } = this;
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(left, bottom, width, height);
    gl.viewport(left, bottom, width, height);
    gl.clearColor(grey, grey, grey, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  private drawWorld(ground: GroundPass, bodies: BodyPass, camera: Camera): void {
    ground.draw(camera);
    bodies.draw(camera, this.runner.Simulation.interpolationFactor);
  }

  private followingCamera(width: number, height: number): Camera {
    const { runner } = this;
    const slot = runner.InputProviderInstance.playerSlot;
    const beacon = slot < 0 ? -1 : runner.get(Pilot).beacon.get(slot);
    const { x, y, previousX, previousY } = runner.get(Position).unsafe;
    const follow = (before: Float32Array, now: Float32Array): number =>
      beacon < 0
        ? this.terrain.width / 2
        : before[beacon] + (now[beacon] - before[beacon]) * runner.Simulation.interpolationFactor;
    const unitsPerPixel = this.viewHeight / height;
    return {
      x: follow(previousX, x),
      y: follow(previousY, y),
      halfWidth: (unitsPerPixel * width) / 2,
      halfHeight: this.viewHeight / 2,
      unitsPerPixel,
    };
  }
}
