import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RAPIER_PACKAGE } from '../../../../schema/physics/rapier.js';
import { packageRoot, readManifest } from '../own-package.js';
import { remoteSourceOf } from './engine-source.js';

/** What each template needs beyond the shared packages. Its files are templates/shared, then templates/NAME. */
export const TEMPLATES = {
  pixi: { dependencies: [], devDependencies: [] },
  platformer: { dependencies: [], devDependencies: [] },
  react: {
    dependencies: ['react', 'react-dom'],
    devDependencies: ['@types/react', '@types/react-dom', '@vitejs/plugin-react'],
  },
  three: { renderer: 'three', dependencies: [RAPIER_PACKAGE], devDependencies: ['@types/three'] },
} as const;

export type TemplateName = keyof typeof TEMPLATES;

export const SCHEMA_PATH = 'src/game/ecs.yaml';

const DEPENDENCIES = ['node-datachannel', 'sirv'];
const DEV_DEPENDENCIES = ['@types/node', 'eslint', 'typescript', 'typescript-eslint', 'vite'];

const SCRIPTS = {
  dev: 'vite',
  build: 'vite build',
  // npm signals the script's shell, so the relay takes its place. On Windows, exec is the template's exec.cmd.
  start: 'exec retick relay --config src/server.ts',
  generate: `retick codegen ${SCHEMA_PATH}`,
  test: 'npm run generate && node --import retick/register --test tests/*.test.ts',
  typecheck: 'npm run generate && tsc',
  lint: 'eslint',
};

/** The shared game's rules and drawing, which a template with a schema of its own does without. */
const SHARED_GAME = /^src\/(game\/|view\/art\.ts)/;
/** What React's components do for themselves. */
const SHARED_PAGE = /^src\/(play|view\/scoreboard)\.ts$/;

/** A new project's files, by path. */
export function projectFiles(
  template: TemplateName,
  name: string,
  engine: string,
): Map<string, string | Buffer> {
  const [shared, own] = ['shared', template].map((layer) => [
    ...filesIn(join(packageRoot, 'templates', layer)),
  ]);
  const hasOwnGame = own.some(([path]) => path === SCHEMA_PATH);
  const isKept = (path: string): boolean =>
    !(hasOwnGame && SHARED_GAME.test(path)) && !(template === 'react' && SHARED_PAGE.test(path));
  const files = new Map<string, string | Buffer>([['package.json', manifestOf(template, name, engine)]]);
  for (const [path, bytes] of [...shared.filter(([path]) => isKept(path)), ...own]) {
    // An underscore hides a file from npm and from this project's own tools.
    files.set(path.replace(/^_/, ''), isUtf8(bytes) ? bytes.toString().replaceAll('%NAME%', name) : bytes);
  }
  return files;
}

function* filesIn(folder: string, prefix = ''): Generator<[path: string, bytes: Buffer]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) yield [prefix + entry.name, readFileSync(path)];
    else if (entry.name !== 'gen') yield* filesIn(path, `${prefix}${entry.name}/`);
  }
}

/** Each package is at the version that Retick itself is tested with. */
function manifestOf(template: TemplateName, name: string, engine: string): string {
  const versions: Record<string, string> = { ...readManifest(packageRoot).devDependencies, retick: engine };
  const listOf = (names: string[]): object => Object.fromEntries(names.sort().map((n) => [n, versions[n]]));
  const { renderer, dependencies, devDependencies } = { renderer: 'pixi.js', ...TEMPLATES[template] };
  const manifest = {
    name,
    private: true,
    type: 'module',
    engines: { node: '>=20.19' },
    scripts: SCRIPTS,
    dependencies: listOf(['retick', renderer, ...DEPENDENCIES, ...dependencies]),
    devDependencies: listOf([...DEV_DEPENDENCIES, ...devDependencies]),
    // npm warns of each install script that is not listed. It knows a package from git by its address.
    allowScripts: { esbuild: true, ...(remoteSourceOf(engine) && { [engine]: true }) },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
