/** What a pass draws: the centre of the view, and the world units from there to its edges. */
export interface Camera {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
  unitsPerPixel: number;
}

/** A linked pair of shaders whose vertex stage has the corners of a quad, `corner()`, and the camera. */
export class Program {
  private readonly program: WebGLProgram;
  private readonly uniforms = new Map<string, WebGLUniformLocation | null>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    vertexSource: string,
    fragmentSource: string,
  ) {
    const common = `#version 300 es
      precision highp float;
      uniform vec4 camera;
      uniform float unitsPerPixel;`;
    const corner = 'vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0; }';
    this.program = gl.createProgram();
    this.attach(gl.VERTEX_SHADER, common + corner + vertexSource);
    this.attach(gl.FRAGMENT_SHADER, common + fragmentSource);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = gl.getAttachedShaders(this.program)?.map((shader) => gl.getShaderInfoLog(shader)) ?? [];
      throw new Error([gl.getProgramInfoLog(this.program), ...logs].join('\n'));
    }
  }

  use(camera: Camera): void {
    this.gl.useProgram(this.program);
    // The world's y axis points down the screen.
    this.gl.uniform4f(this.uniform('camera'), camera.x, camera.y, camera.halfWidth, -camera.halfHeight);
    this.set('unitsPerPixel', camera.unitsPerPixel);
  }

  set(name: string, value: number): void {
    this.gl.uniform1f(this.uniform(name), value);
  }

  private uniform(name: string): WebGLUniformLocation | null {
    if (!this.uniforms.has(name)) this.uniforms.set(name, this.gl.getUniformLocation(this.program, name));
    return this.uniforms.get(name) ?? null;
  }

  private attach(type: GLenum, source: string): void {
    const shader = this.gl.createShader(type);
    if (!shader) return;
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }
}
