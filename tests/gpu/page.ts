// Runs in Chromium.
import { WebGl2Backend, WebGpuBackend } from 'retick/gpu';
import { runThrough, wrongStages } from './scenarios.js';

const MAP_READ = 0x1;
const COPY_DST = 0x8;

function nextEvent(target: EventTarget, name: string, cause: () => void): Promise<void> {
  // The browser allows a restore only once the loss event has been dispatched in full.
  return new Promise((resolve) => {
    target.addEventListener(name, () => setTimeout(resolve), { once: true });
    cause();
  });
}

async function webgl2() {
  const canvas = document.createElement('canvas');
  const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
  const loser = gl.getExtension('WEBGL_lose_context') as WEBGL_lose_context;
  const errors: string[] = [];
  const backend = new WebGl2Backend(gl);
  const report = await runThrough({
    backend,
    read(buffer) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      const bytes = new Uint8Array(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE) as number);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, bytes);
      const error = gl.getError();
      if (error !== gl.NO_ERROR && error !== gl.CONTEXT_LOST_WEBGL) errors.push(`GL error ${error}`);
      return Promise.resolve(bytes.buffer);
    },
    lose: () => nextEvent(canvas, 'webglcontextlost', () => loser.loseContext()),
    restore: () => nextEvent(canvas, 'webglcontextrestored', () => loser.restoreContext()),
  });
  return { wrong: wrongStages(report), generation: backend.generation, errors };
}

/** With `refusing`, the first attempt to replace the lost device fails. */
async function webgpu(refusing: boolean) {
  const errors: string[] = [];
  let refused: Promise<void> | undefined;
  let noteRefusal = (): void => undefined;
  const requestDevice = async (): Promise<GPUDevice> => {
    if (refused && errors.length === 0) throw new Error('no adapter');
    return ((await navigator.gpu.requestAdapter()) as GPUAdapter).requestDevice();
  };
  const onError = (error: unknown): void => {
    errors.push(String(error));
    noteRefusal();
  };
  const backend = await WebGpuBackend.create(refusing ? { requestDevice, onError } : {});
  const report = await runThrough({
    backend,
    async read(buffer) {
      const { device } = backend;
      device.onuncapturederror = ({ error }) => errors.push(error.message);
      const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
      device.queue.submit([encoder.finish()]);
      await copy.mapAsync(MAP_READ);
      return copy.getMappedRange();
    },
    async lose() {
      if (refusing) refused = new Promise((resolve) => (noteRefusal = resolve));
      backend.device.destroy();
      await Promise.all([backend.device.lost, refused]);
    },
    async restore() {
      if (refusing) await backend.recover();
      while (backend.lost) await new Promise((resolve) => setTimeout(resolve));
    },
  });
  return { wrong: wrongStages(report), generation: backend.generation, errors };
}

const checks = { webgl2, webgpu };
export type Checks = typeof checks;
Object.assign(globalThis, { checks });
