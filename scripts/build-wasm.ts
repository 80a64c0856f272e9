// npm run build:wasm: rebuilds the committed modules from the C sources.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { runScript } from './lib/project.js';
import { buildModules, committedModulePath, embedModule } from './lib/wasm.js';

await runScript(() => {
  const { pinned, bytesByName } = buildModules();
  for (const [name, bytes] of bytesByName) {
    writeFileSync(committedModulePath(name), bytes);
    embedModule(name, bytes);
    console.log(`wasm/${name}.wasm: ${bytes.length} bytes, ${gzipSync(bytes, { level: 9 }).length} gzipped`);
  }
  if (!pinned) console.warn('This Emscripten is not the pinned build, so do not commit these modules.');
});
