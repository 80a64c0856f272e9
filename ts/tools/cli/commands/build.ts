import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CORE_DIGEST } from '../../../../bindings/module.js';
import { generateCompiled } from '../../../project/compiled-systems.js';
import { generate, readSchemaFile } from '../../../project/generate.js';
import { defineCommand, UserError } from '../command.js';
import { ensureEmscripten, findEmscripten } from '../toolchain/emscripten.js';
import { linkGame } from '../toolchain/game.js';
import { ToolchainError } from '../toolchain/programs.js';
import { digestOfSources } from '../toolchain/source-digest.js';

const CACHE = join('node_modules', '.cache', 'retick');

function sourcesAt(path: string): string[] {
  const found = statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' }).map((name) => join(path, name))
    : [path];
  const sources = found.filter((name) => name.endsWith('.c')).sort();
  if (sources.length === 0)
    throw new UserError(`${path} is not a C file, a folder with some, or a .wasm module.`);
  return sources;
}

function link(
  sources: string[],
  generatedDir: string,
  cache: string,
  depsDir: string,
  install: boolean,
): Buffer {
  const emscripten = install ? ensureEmscripten(depsDir) : findEmscripten(depsDir);
  if (!emscripten) {
    throw new ToolchainError(
      'Emscripten is missing. Put its emcmake on the PATH (https://emscripten.org), or add --install to take ' +
        'it from conda-forge.',
    );
  }
  // npm gives every file one date, so a build tool would not see that an upgrade has changed the core.
  const workDir = join(cache, `build-${CORE_DIGEST}`);
  return linkGame({ sources, generatedDir, workDir, depsDir, emscripten });
}

export const command = defineCommand({
  operands: ['[sources]'],
  description:
    'Links the C systems in a file or a folder (default: systems) with the core, and writes systems.ts, which\n' +
    'exports a class for each. It needs CMake and Emscripten. Given a .wasm that retick_add_game has built\n' +
    'instead, it only writes systems.ts.',
  options: {
    schema: { value: 'FILE', default: 'ecs.yaml', help: "The game's schema" },
    out: { value: 'DIR', help: 'Where to write (default: gen, beside the schema)' },
    cache: { value: 'DIR', default: CACHE, help: 'Where to keep the compiled core' },
    deps: {
      value: 'DIR',
      help: 'Where to keep xxHash, libfixmath and Emscripten (default: deps, in the cache)',
    },
    install: { help: 'Install the pinned Emscripten (2 GB) with micromamba, mamba or conda' },
  },
  async run(options, [path = 'systems']) {
    if (!existsSync(path))
      throw new UserError(`There is no file or folder ${path}. Name the game's C sources.`);
    const { out = join(dirname(options.schema), 'gen'), cache, deps = join(cache, 'deps') } = options;
    const schema = await readSchemaFile(options.schema);
    await generate(schema, out);
    const sources = path.endsWith('.wasm') ? undefined : sourcesAt(path);
    const module = sources ? link(sources, out, cache, deps, options.install) : readFileSync(path);
    const written = await generateCompiled(
      schema,
      module,
      out,
      CORE_DIGEST,
      sources && digestOfSources(sources, out),
    );
    console.log(
      `${written.length > 0 ? `Wrote ${written[0]}` : `${out} is up to date`} (module of ${module.length} bytes)`,
    );
  },
});
