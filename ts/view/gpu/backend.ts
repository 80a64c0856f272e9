/** What a `GpuMirror` needs from a graphics API whose buffers are of type `Buffer`. */
export interface GpuBackend<Buffer> {
  readonly maxBufferBytes: number;
  /** True while there is no context or device to write to. */
  readonly lost: boolean;
  /** Rises when a lost context or device is replaced, taking every buffer with it. */
  readonly generation: number;
  /** A buffer of zeros. */
  createBuffer(bytes: number, label: string): Buffer;
  /** Copies before it returns. Offsets and lengths are multiples of 4. */
  write(
    buffer: Buffer,
    offset: number,
    source: Uint8Array<ArrayBuffer>,
    sourceOffset: number,
    bytes: number,
  ): void;
  destroyBuffer(buffer: Buffer): void;
  /** Stops watching for loss. The context or device stays the caller's. */
  dispose(): void;
}
