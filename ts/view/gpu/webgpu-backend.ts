import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { GpuBackend } from './backend.js';

// GPUBufferUsage, which is not a global outside a browser that has WebGPU.
const COPY_SRC = 0x4;
const COPY_DST = 0x8;
const VERTEX = 0x20;
const STORAGE = 0x80;

export interface WebGpuBackendOptions {
  /** Gives the first device, and another after each loss. By default, one from the default adapter. */
  requestDevice?: () => Promise<GPUDevice>;
  /** Hears that a lost device could not be replaced. By default the error is left to reject unhandled. */
  onError?: (error: unknown) => void;
}

/** Mirrors into buffers that serve as vertex or storage buffers, and replaces its device when that is lost. */
export class WebGpuBackend implements GpuBackend<GPUBuffer> {
  private current: GPUDevice;
  private replacements = 0;
  private isLost = false;
  private disposed = false;
  private recovery: Promise<void> | undefined;

  static async create(options: WebGpuBackendOptions = {}): Promise<WebGpuBackend> {
    checkOptionKeys('WebGpuBackend.create', options, { requestDevice: true, onError: true });
    const { requestDevice = requestDefaultDevice, onError } = options;
    return new WebGpuBackend(await requestDevice(), requestDevice, onError);
  }

  private constructor(
    device: GPUDevice,
    private readonly requestDevice: () => Promise<GPUDevice>,
    private readonly onError: ((error: unknown) => void) | undefined,
  ) {
    this.current = device;
    this.watch(device);
  }

  get device(): GPUDevice {
    return this.current;
  }

  get maxBufferBytes(): number {
    const { maxBufferSize, maxStorageBufferBindingSize } = this.current.limits;
    return Math.min(maxBufferSize, maxStorageBufferBindingSize);
  }

  get lost(): boolean {
    return this.isLost;
  }

  get generation(): number {
    return this.replacements;
  }

  /** Resolves once there is a device again. A loss calls this by itself; call it to retry after a failure. */
  recover(): Promise<void> {
    if (!this.isLost || this.disposed) return Promise.resolve();
    return (this.recovery ??= this.replaceDevice().finally(() => (this.recovery = undefined)));
  }

  createBuffer(bytes: number, label: string): GPUBuffer {
    return this.current.createBuffer({ size: bytes, label, usage: COPY_SRC | COPY_DST | VERTEX | STORAGE });
  }

  write(
    buffer: GPUBuffer,
    offset: number,
    source: Uint8Array<ArrayBuffer>,
    sourceOffset: number,
    bytes: number,
  ): void {
    this.current.queue.writeBuffer(buffer, offset, source, sourceOffset, bytes);
  }

  destroyBuffer(buffer: GPUBuffer): void {
    buffer.destroy();
  }

  dispose(): void {
    this.disposed = true;
  }

  private watch(device: GPUDevice): void {
    void device.lost.then(() => {
      this.isLost = true;
      return this.recover().catch(this.onError);
    });
  }

  private async replaceDevice(): Promise<void> {
    const device = await this.requestDevice();
    if (device === this.current) {
      throw new RetickError(
        'GpuUnavailable',
        'requestDevice gave the lost device again; it must make a new one',
      );
    }
    this.current = device;
    this.replacements++;
    this.isLost = false;
    this.watch(device);
  }
}

async function requestDefaultDevice(): Promise<GPUDevice> {
  const adapter = await (globalThis.navigator as Partial<Navigator> | undefined)?.gpu?.requestAdapter();
  if (!adapter) {
    throw new RetickError(
      'GpuUnavailable',
      'WebGPU is not available here; it needs https or localhost. WebGl2Backend does not',
    );
  }
  return adapter.requestDevice();
}
