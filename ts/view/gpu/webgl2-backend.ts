import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { GpuBackend } from './backend.js';

export interface WebGl2BackendOptions {
  /** WebGL does not tell its limit. The default is 256 MiB, the least that WebGPU promises. */
  maxBufferBytes?: number;
}

/** Mirrors into vertex buffers. It binds only `COPY_WRITE_BUFFER`, so a renderer's own bindings stay as they are. */
export class WebGl2Backend implements GpuBackend<WebGLBuffer> {
  readonly maxBufferBytes: number;
  private restorations = 0;
  private readonly listening = new AbortController();

  constructor(
    readonly gl: WebGL2RenderingContext,
    options: WebGl2BackendOptions = {},
  ) {
    checkOptionKeys('WebGl2Backend', options, { maxBufferBytes: true });
    this.maxBufferBytes = options.maxBufferBytes ?? 2 ** 28;
    // Capturing runs these before the game's own listeners, which may flush.
    const first = { signal: this.listening.signal, capture: true };
    // A browser restores a context only if the loss event was cancelled.
    gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault(), first);
    gl.canvas.addEventListener('webglcontextrestored', () => this.restorations++, first);
  }

  get lost(): boolean {
    return this.gl.isContextLost();
  }

  get generation(): number {
    return this.restorations;
  }

  createBuffer(bytes: number): WebGLBuffer {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.COPY_WRITE_BUFFER, buffer);
    gl.bufferData(gl.COPY_WRITE_BUFFER, bytes, gl.DYNAMIC_DRAW);
    return buffer;
  }

  write(buffer: WebGLBuffer, offset: number, source: Uint8Array, sourceOffset: number, bytes: number): void {
    const { gl } = this;
    gl.bindBuffer(gl.COPY_WRITE_BUFFER, buffer);
    gl.bufferSubData(gl.COPY_WRITE_BUFFER, offset, source, sourceOffset, bytes);
  }

  destroyBuffer(buffer: WebGLBuffer): void {
    this.gl.deleteBuffer(buffer);
  }

  dispose(): void {
    this.listening.abort();
  }
}
