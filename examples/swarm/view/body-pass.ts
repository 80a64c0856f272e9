import type { GpuMirror, MirrorColumn } from 'retick/gpu';
import { Asleep, Body, Position } from '../game/gen/core.js';
import { type Camera, Program } from './program.js';

/** Both read the same buffers. Points suit what is tiny, and renderers in software, which pay for each instance. */
export type Primitive = 'instances' | 'points';

const VERTEX = `
  layout(location = 0) in vec4 position; // now, then a tick ago
  layout(location = 1) in vec2 body;     // radius and hue; zeros in a row with no body
  layout(location = 2) in uint asleep;
  uniform float blend;
  out vec2 offset;
  flat out vec4 tint;
  void main() {
    float radius = body.x > 0.0 ? max(body.x, 0.8 * unitsPerPixel) : 0.0;
    vec2 centre = mix(position.zw, position.xy, blend);
    offset = POINTS ? vec2(0) : corner();
    gl_PointSize = 2.0 * radius / unitsPerPixel;
    gl_Position = vec4((centre + offset * radius - camera.xy) / camera.zw, 0, 1);
    vec3 colour = 0.68 + 0.32 * cos(6.2832 * (body.y - vec3(0, 0.33, 0.67)));
    tint = asleep == 0u ? vec4(colour, 1) : vec4(mix(colour, vec3(0.6), 0.7), 0.4);
    tint.a *= sqrt(body.x / max(radius, 1e-6));
  }`;

const FRAGMENT = `
  in vec2 offset;
  flat in vec4 tint;
  out vec4 colour;
  void main() {
    colour = vec4(tint.rgb, tint.a * (1.0 - smoothstep(0.85, 1.0, length(POINTS ? gl_PointCoord * 2.0 - 1.0 : offset))));
  }`;

/** Draws every entity in one call. Instance i is entity i, straight from the mirror's buffers. */
export class BodyPass {
  private readonly program: Program;
  private readonly attributes: WebGLVertexArrayObject;
  private boundEpoch = -1;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly mirror: GpuMirror<WebGLBuffer>,
    private readonly primitive: Primitive,
  ) {
    const mode = `const bool POINTS = ${primitive === 'points'};`;
    this.program = new Program(gl, mode + VERTEX, mode + FRAGMENT);
    this.attributes = gl.createVertexArray();
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  draw(camera: Camera, blend: number): void {
    const { gl, mirror } = this;
    gl.bindVertexArray(this.attributes);
    if (this.boundEpoch !== mirror.epoch) {
      this.bind(0, mirror.field(Position, 'x'), 4, gl.FLOAT);
      this.bind(1, mirror.field(Body, 'radius'), 2, gl.FLOAT);
      this.bind(2, mirror.versions(Asleep), 1, gl.UNSIGNED_INT);
      this.boundEpoch = mirror.epoch;
    }
    this.program.use(camera);
    this.program.set('blend', blend);
    if (this.primitive === 'points') gl.drawArrays(gl.POINTS, 0, mirror.rowCount);
    else gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, mirror.rowCount);
  }

  private bind(location: number, column: MirrorColumn<WebGLBuffer>, size: number, type: GLenum): void {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, column.buffer);
    if (type === gl.FLOAT) gl.vertexAttribPointer(location, size, type, false, column.stride, column.offset);
    else gl.vertexAttribIPointer(location, size, type, column.stride, column.offset);
    gl.vertexAttribDivisor(location, this.primitive === 'points' ? 0 : 1);
    gl.enableVertexAttribArray(location);
  }
}
