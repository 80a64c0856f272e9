import { CELL_WIDTH, type Terrain } from '../game/terrain.js';
import { type Camera, Program } from './program.js';

const VERTEX = `
  out vec2 cell;
  void main() {
    gl_Position = vec4(corner(), 0, 1);
    cell = (camera.xy + corner() * camera.zw) / ${CELL_WIDTH}.0;
  }`;

const FRAGMENT = `
  uniform highp usampler2D domains;
  in vec2 cell;
  out vec4 colour;
  const vec3 TINTS[] = vec3[](vec3(14, 16, 26), vec3(22, 36, 66), vec3(20, 66, 72)); // Outer, Margin, Inner
  void main() {
    if (any(lessThan(cell, vec2(0))) || any(greaterThanEqual(cell, vec2(textureSize(domains, 0))))) discard;
    vec2 toEdge = (0.5 - abs(fract(cell) - 0.5)) * ${CELL_WIDTH}.0 / unitsPerPixel;
    float line = 1.0 - smoothstep(0.0, 1.0, min(toEdge.x, toEdge.y));
    colour = vec4((TINTS[texelFetch(domains, ivec2(cell), 0).r] + 22.0 * line) / 255.0, 1);
  }`;

/** Tints each cell of the grid by its domain. */
export class GroundPass {
  private readonly program: Program;
  private readonly domains: Uint8Array;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly terrain: Terrain,
  ) {
    this.program = new Program(gl, VERTEX, FRAGMENT);
    this.domains = new Uint8Array(terrain.cellsPerSide ** 2);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8UI, terrain.cellsPerSide, terrain.cellsPerSide);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  }

  /** Reads the domains from the state, since a rollback can change them without any transition. */
  update(): void {
    const { gl, domains } = this;
    const { grid, cellsPerSide: side } = this.terrain;
    for (let i = 0; i < domains.length; i++) {
      domains[i] = grid.domainAt((i % side) * CELL_WIDTH, Math.floor(i / side) * CELL_WIDTH);
    }
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, gl.RED_INTEGER, gl.UNSIGNED_BYTE, domains);
  }

  draw(camera: Camera): void {
    this.program.use(camera);
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, 4);
  }
}
