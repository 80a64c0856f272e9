import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../command.js';
import { packageRoot, readManifest } from '../own-package.js';
import { reportProgress, run } from '../toolchain/programs.js';

/** Where a new project gets Retick from. */
export interface EngineSource {
  /** What its package.json says. */
  readonly dependency: string;
  /** Files that it needs for that, by path. */
  readonly files: ReadonlyMap<string, Uint8Array>;
}

interface Tarball {
  readonly name: string;
  readonly bytes: Uint8Array;
}

const NEVER_PACKED = new Set(['node_modules', '.git', '.deps', 'build']);
const LOCAL_PATH = /^(file:|[./\\]|[a-z]:[/\\])|^[^:]*\.(tgz|tar\.gz)$/i;
const REMOTE_ADDRESS = /^(git(\+ssh|\+https?)?|https?|github|gitlab|bitbucket|npm):/;

/**
 * The source that this copy came from, if other machines can reach it too. A tarball or a checkout is not such
 * a source, so the project gets its own tarball of this copy.
 */
export function engineSource(chosen: string | undefined): EngineSource {
  if (chosen !== undefined && LOCAL_PATH.test(chosen))
    return localSource(resolve(chosen.replace(/^file:/, '')));
  const dependency = chosen ?? remoteSourceOf(installedAs() ?? '');
  return dependency === undefined ? vendored(packThisCopy()) : { dependency, files: new Map() };
}

/** A path is typed from the current folder, and npm would read it from the project's. */
function localSource(path: string): EngineSource {
  if (!existsSync(path)) throw new UserError(`--retick names ${path}, which does not exist.`);
  if (statSync(path).isDirectory()) return { dependency: `file:${path}`, files: new Map() };
  return vendored({ name: basename(path), bytes: readFileSync(path) });
}

function vendored({ name, bytes }: Tarball): EngineSource {
  return { dependency: `file:vendor/${name}`, files: new Map([[`vendor/${name}`, bytes]]) };
}

/** Never a version: without the old project's `.npmrc`, npm would ask the public registry, where the name is not ours. */
export function remoteSourceOf(asked: string): string | undefined {
  return REMOTE_ADDRESS.test(asked) ? asked : undefined;
}

/** What the project that installed this copy asked for. `npx` keeps such a project in its cache. */
function installedAs(): string | undefined {
  const modules = dirname(packageRoot);
  const project = dirname(modules);
  if (basename(modules) !== 'node_modules' || !existsSync(join(project, 'package.json'))) return undefined;
  const { dependencies, devDependencies } = readManifest(project);
  return dependencies?.retick ?? devDependencies?.retick;
}

function packThisCopy(): Tarball {
  reportProgress('Packing Retick for the new project');
  const folder = mkdtempSync(join(tmpdir(), 'retick-create-'));
  try {
    const isCheckout = existsSync(join(packageRoot, 'tsconfig.build.json'));
    if (isCheckout) run('npm', ['run', 'prepare'], { cwd: packageRoot, quiet: true });
    const source = copyWithoutScripts(join(folder, 'package'));
    const env = { ...process.env, npm_config_pack_destination: folder };
    run('npm', ['pack'], { cwd: source, env, quiet: true });
    const [name] = readdirSync(folder).filter((entry) => entry.endsWith('.tgz'));
    return { name, bytes: readFileSync(join(folder, name)) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The copy is built already. Its `prepare` script would lack its sources, and npm would warn of it on install. */
function copyWithoutScripts(target: string): string {
  const filter = (path: string): boolean => !NEVER_PACKED.has(relative(packageRoot, path));
  cpSync(packageRoot, target, { recursive: true, filter });
  const manifest = { ...readManifest(packageRoot), scripts: undefined };
  writeFileSync(join(target, 'package.json'), JSON.stringify(manifest, null, 2));
  return target;
}
