import { SCENE_STAMP } from '../../wasm/abi.generated.js';
import { base64 } from '../../wasm/scene.embedded.js';
import { Extension } from '../extension.js';

export const SCENE = new Extension(base64, SCENE_STAMP);
