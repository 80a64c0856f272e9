import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import react from '@vitejs/plugin-react';
import { retick } from 'retick/vite';
import { createLogger, createServer } from 'vite';
import { rootDir } from '../../scripts/lib/project.js';
import { projectFiles, SCHEMA_PATH, type TemplateName } from '../../ts/tools/cli/scaffold/templates.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { Project } from './project.js';

/** A package that stands for this checkout's source, which saves building and installing it. */
function linkedEngine(): Record<string, string> {
  const { paths } = JSON.parse(readFileSync(join(rootDir, 'tsconfig.json'), 'utf8')).compilerOptions;
  const files: Record<string, string> = {};
  const exports: Record<string, string> = {};
  for (const [name, [path]] of Object.entries<string[]>(paths)) {
    const file = `${name.replace('/', '-')}.js`;
    exports[name.replace('retick', '.')] = `./${file}`;
    files[`node_modules/retick/${file}`] = `export * from ${JSON.stringify(join(rootDir, path))};`;
  }
  return { ...files, 'node_modules/retick/package.json': JSON.stringify({ type: 'module', exports }) };
}

export function newProject(template: TemplateName): Project {
  const files = Object.fromEntries(projectFiles(template, 'game', '*'));
  return new Project(tempDirInProject({ ...files, ...linkedEngine() }));
}

/** What `npm run dev` runs in a new project, and what it prints. */
export async function startDevServer(template: TemplateName, project = newProject(template)) {
  // As in Vite's own process.
  process.setSourceMapsEnabled(false);
  const terminal: string[] = [];
  const write = (text: string): void => void terminal.push(stripVTControlCharacters(text));
  const server = await createServer({
    root: project.folder,
    configFile: false,
    customLogger: { ...createLogger(), info: write, warn: write, error: write },
    plugins: [retick({ schema: SCHEMA_PATH, relay: 'src/relay.ts' }), template === 'react' && react()],
    server: { host: '127.0.0.1', port: 0, forwardConsole: false, fs: { strict: false } },
  });
  await server.listen();
  return { project, terminal, url: server.resolvedUrls!.local[0], close: () => server.close() };
}
