export type { GpuBackend } from './backend.js';
export { GpuMirror, type GpuMirrorOptions, type MirrorColumn, type UploadStats } from './gpu-mirror.js';
export { WebGl2Backend, type WebGl2BackendOptions } from './webgl2-backend.js';
export { WebGpuBackend, type WebGpuBackendOptions } from './webgpu-backend.js';
