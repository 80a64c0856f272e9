import { reportProgress, ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';
import { checkGeneratedFiles } from './abi/generated-files.js';
import { buildModules, moduleNames, readCommittedModule, useModules } from './wasm.js';

/**
 * Fails unless the C sources give the committed modules and their declarations. Another build of Emscripten cannot
 * give the same bytes, so its modules take the committed ones' place for this run, and the tests' pinned state
 * hashes judge them.
 */
export async function checkCommittedModules(): Promise<void> {
  checkGeneratedFiles();
  const { pinned, read } = await buildModules();
  if (!pinned) {
    reportProgress('This Emscripten is not the pinned build: testing its modules, not comparing bytes');
    return useModules(read);
  }
  const stale = moduleNames.find((name) => !read(name).equals(readCommittedModule(name)));
  if (stale)
    throw new ToolchainError(`wasm/${stale}.wasm is not what the C sources give. Run: npm run build:wasm`);
}
