import { readFileSync } from 'node:fs';
import { reportProgress, ToolchainError } from '../../ts/cli/toolchain/programs.js';
import { buildModules, committedModulePath, embedModule } from './wasm.js';

/**
 * Fails unless the C sources give the committed modules. Another build of Emscripten cannot give the same bytes,
 * so its modules take the committed ones' place for this run, and the tests' pinned state hashes judge them.
 */
export function checkCommittedModules(): void {
  const { pinned, bytesByName } = buildModules();
  for (const [name, bytes] of bytesByName) {
    if (!pinned) {
      reportProgress(
        `This Emscripten is not the pinned build: testing its ${name}.wasm, not comparing bytes`,
      );
      embedModule(name, bytes);
    } else if (!bytes.equals(readFileSync(committedModulePath(name)))) {
      throw new ToolchainError(`wasm/${name}.wasm is not what the C sources give. Run: npm run build:wasm`);
    }
  }
}
