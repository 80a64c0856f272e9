// npm run build:wasm: rewrites the bindings' declarations, and rebuilds the committed modules, from the C sources.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { writeGeneratedFiles } from './lib/abi/generated-files.js';
import { runScript } from './lib/project.js';
import { buildModules, committedModulePath, moduleNames, useModules } from './lib/wasm.js';

await runScript(async () => {
  writeGeneratedFiles();
  const { pinned, read } = await buildModules();
  for (const name of moduleNames) {
    const bytes = read(name);
    writeFileSync(committedModulePath(name), bytes);
    console.log(`wasm/${name}.wasm: ${bytes.length} bytes, ${gzipSync(bytes, { level: 9 }).length} gzipped`);
  }
  await useModules(read);
  if (!pinned) console.warn('This Emscripten is not the pinned build, so do not commit these modules.');
});
