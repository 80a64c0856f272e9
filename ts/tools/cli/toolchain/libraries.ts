import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installFromCondaForge } from './conda.js';
import { findProgram, reportProgress, run, ToolchainError } from './programs.js';

const XXHASH_PACKAGE = 'xxhash=0.8.3';
const FIXMATH_PACKAGE = 'libfixmath=0~20220222-3';

/**
 * Puts the sources of xxHash and libfixmath into `depsDir`, from this machine's package managers. CMake takes
 * what is still missing from the upstream archives, and checks the files either way.
 */
export function fetchLibraries(depsDir: string): void {
  if (!existsSync(join(depsDir, 'xxhash/include/xxhash.h'))) {
    attempt('xxHash', () => installFromCondaForge(join(depsDir, 'xxhash'), [XXHASH_PACKAGE]));
  }
  if (!existsSync(join(depsDir, 'libfixmath/libfixmath/fix16.h')) && findProgram('apt-get')) {
    attempt('libfixmath', () => unpackDebianSource(FIXMATH_PACKAGE, join(depsDir, 'libfixmath')));
  }
}

function attempt(library: string, fetch: () => void): void {
  try {
    fetch();
  } catch (error) {
    if (!(error instanceof ToolchainError)) throw error;
    reportProgress(`${error.message}\nUsing the upstream archive of ${library} instead`);
  }
}

/** Works from private package lists, so it needs no root and leaves the system's apt as it was. */
function unpackDebianSource(sourcePackage: string, destination: string): void {
  reportProgress(`Fetching Debian's source of ${sourcePackage} into ${destination}`);
  const work = mkdtempSync(join(tmpdir(), 'retick-apt-'));
  try {
    for (const folder of ['sources', 'lists/partial', 'cache'])
      mkdirSync(join(work, folder), { recursive: true });
    writeSourceLists(join(work, 'sources'));
    const options = [
      `Dir::Etc::SourceList=${work}/none`,
      `Dir::Etc::SourceParts=${work}/sources`,
      `Dir::State::Lists=${work}/lists`,
      `Dir::Cache=${work}/cache`,
    ].flatMap((option) => ['-o', option]);
    run('apt-get', [...options, 'update'], { quiet: true });
    run('apt-get', [...options, 'source', '--download-only', sourcePackage], { cwd: work, quiet: true });
    const archive = readdirSync(work).find((name) => name.includes('.orig.tar'));
    if (!archive) throw new ToolchainError(`${sourcePackage} has no upstream archive`);
    mkdirSync(destination, { recursive: true });
    run('tar', ['-xf', join(work, archive), '-C', destination, '--exclude=.git']);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** Copies the system's list of archives, asking each for sources instead of binaries. */
function writeSourceLists(destination: string): void {
  const parts = aptPath('Dir::Etc::SourceParts/d');
  const partFiles = existsSync(parts) ? readdirSync(parts).map((name) => join(parts, name)) : [];
  for (const [index, path] of [aptPath('Dir::Etc::SourceList/f'), ...partFiles].entries()) {
    const extension = /\.(list|sources)$/.exec(path)?.[0];
    if (!extension || !existsSync(path)) continue;
    const text = readFileSync(path, 'utf8').replace(/^(Types:\s*)?deb(?=\s)( deb-src)?/gm, '$1deb-src');
    writeFileSync(join(destination, `${index}${extension}`), text);
  }
}

function aptPath(setting: string): string {
  return /'(.*)'/.exec(run('apt-config', ['shell', 'path', setting], { quiet: true }))?.[1] ?? '';
}
