import assert from 'node:assert/strict';
import type { GpuBackend } from 'retick/gpu';

/** Buffers in memory, which refuse what a real device would. */
export class MemoryBackend implements GpuBackend<Uint8Array<ArrayBuffer>> {
  lost = false;
  generation = 0;
  readonly live = new Set<Uint8Array>();
  readonly sources = new Set<ArrayBuffer>();

  constructor(public maxBufferBytes = 2 ** 28) {}

  createBuffer(bytes: number): Uint8Array<ArrayBuffer> {
    assert.ok(!this.lost && bytes > 0 && bytes <= this.maxBufferBytes);
    const buffer = new Uint8Array(bytes);
    this.live.add(buffer);
    return buffer;
  }

  write(
    buffer: Uint8Array,
    offset: number,
    source: Uint8Array<ArrayBuffer>,
    sourceOffset: number,
    bytes: number,
  ): void {
    assert.ok(
      this.live.has(buffer) && offset % 4 === 0 && bytes % 4 === 0 && sourceOffset + bytes <= source.length,
    );
    buffer.set(source.subarray(sourceOffset, sourceOffset + bytes), offset);
    this.sources.add(source.buffer);
  }

  destroyBuffer(buffer: Uint8Array): void {
    assert.ok(this.live.delete(buffer) || this.lost);
  }

  dispose(): void {
    assert.equal(this.live.size, 0);
  }

  lose(): void {
    this.lost = true;
    this.live.clear();
  }

  restore(): void {
    this.lost = false;
    this.generation++;
  }
}
