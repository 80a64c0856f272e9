import { PHYSICS2D_STAMP } from '../../wasm/abi.generated.js';
import { base64 } from '../../wasm/physics2d.embedded.js';
import type { ScratchMeasure } from '../core.js';
import { Extension } from '../extension.js';

export const PHYSICS_2D = new Extension(base64, PHYSICS2D_STAMP);

export const physicsScratch: ScratchMeasure = (surveyor, desc) =>
  PHYSICS_2D.exportsIn(surveyor).rt_physics_bytes(desc);
