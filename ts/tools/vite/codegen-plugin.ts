import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Plugin, ViteDevServer } from 'vite';
import { SchemaError } from '../../../schema/problems.js';
import { generate, readSchemaFile } from '../../project/generate.js';
import { type Failure, SETTLE_MS } from './dev-server.js';
import { showEverywhere } from './mistakes.js';

export interface CodegenOptions {
  /** The schema's path from Vite's root, or `false` to generate nothing. By default `ecs.yaml`, if it exists. */
  readonly schema?: string | false;
  /** The folder for generated files, from Vite's root. By default `gen`, beside the schema. */
  readonly out?: string;
}

const NAME = 'retick:codegen';

export function codegenPlugin(options: CodegenOptions): Plugin {
  let schemaPath = '';
  let outDirectory = '';
  let server: ViteDevServer | undefined;
  let failure: Failure | undefined;
  let settling: NodeJS.Timeout | undefined;
  let latestRun = Promise.resolve();

  async function run(): Promise<void> {
    const hadFailed = failure !== undefined;
    const isUnused = options.schema === undefined && !existsSync(schemaPath);
    failure = isUnused ? undefined : await tryGenerate(schemaPath, outDirectory);
    if (failure) {
      if (server) showEverywhere(server, failure);
    } else if (hadFailed) {
      // Undoing a mistake changes no generated file, so nothing else would clear the overlay.
      server?.ws.send({ type: 'full-reload' });
    }
  }
  const regenerate = (): Promise<void> => (latestRun = latestRun.then(run));

  return {
    name: NAME,
    enforce: 'pre',
    apply: () => options.schema !== false,
    configResolved({ root }) {
      schemaPath = resolve(root, typeof options.schema === 'string' ? options.schema : 'ecs.yaml');
      outDirectory =
        options.out === undefined ? join(dirname(schemaPath), 'gen') : resolve(root, options.out);
    },
    configureServer(devServer) {
      server = devServer;
      devServer.watcher.add(schemaPath).on('all', (_event, path) => {
        if (resolve(path) !== schemaPath) return;
        clearTimeout(settling);
        settling = setTimeout(() => void regenerate(), SETTLE_MS).unref();
      });
      devServer.environments.client.hot.on('vite:client:connect', (_data, client) => {
        if (failure) client.send({ type: 'error', err: failure });
      });
    },
    async buildStart() {
      await regenerate();
      if (server) return;
      if (existsSync(schemaPath)) this.addWatchFile(schemaPath);
      if (failure) this.error(failure);
    },
    resolveId(source, importer) {
      // With no earlier output, Vite would cover the schema's mistakes with "failed to resolve import".
      if (!failure || importer === undefined) return;
      const target = resolve(dirname(importer), source.replace(/\.[jt]s$/, ''));
      if (target === join(outDirectory, 'core') && !existsSync(`${target}.ts`)) this.error({ ...failure });
    },
  };
}

async function tryGenerate(schemaPath: string, outDirectory: string): Promise<Failure | undefined> {
  try {
    await generate(await readSchemaFile(schemaPath), outDirectory);
    return undefined;
  } catch (error) {
    const failure = { plugin: NAME, id: schemaPath, message: (error as Error).message, stack: '' };
    if (!(error instanceof SchemaError)) return failure;
    const [{ line, column }] = error.problems;
    return { ...failure, loc: { file: schemaPath, line, column } };
  }
}
