import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../ts/tools/cli/toolchain/programs.js';
import { rootDir } from './project.js';

const COMMITTER = [
  '-c',
  'user.name=Retick',
  '-c',
  'user.email=retick@localhost',
  '-c',
  'commit.gpgsign=false',
];

/** Makes the empty `folder` a fresh clone of the working tree, unsaved changes included. Gives its tree's id. */
export function cloneWorkingTree(folder: string): string {
  const git = (...args: string[]): string => run('git', args, { cwd: folder, quiet: true });
  git('init');
  git('--work-tree', rootDir, 'add', '--all');
  git(...COMMITTER, 'commit', '--no-verify', '--message', 'The working tree');
  git('reset', '--hard');
  return git('rev-parse', 'HEAD^{tree}').trim();
}

/** The path of what `npm pack` makes of the working tree. It is packed again only after a change. */
export function packedTarball(): string {
  const clone = mkdtempSync(join(tmpdir(), 'retick-pack-'));
  try {
    const tarball = join(rootDir, 'build/package', `${cloneWorkingTree(clone)}.tgz`);
    if (existsSync(tarball)) return tarball;
    symlinkSync(join(rootDir, 'node_modules'), join(clone, 'node_modules'), 'junction');
    // Packed beside its final place and renamed, so that a test in another process never reads half of it.
    const staging = `${tarball}.${process.pid}`;
    mkdirSync(staging, { recursive: true });
    run('npm', ['pack', '--pack-destination', staging], { cwd: clone, quiet: true });
    renameSync(join(staging, readdirSync(staging)[0]), tarball);
    rmSync(staging, { recursive: true });
    return tarball;
  } finally {
    rmSync(clone, { recursive: true, force: true });
  }
}

/** Unpacks the tarball into `folder`. */
export function unpackInto(folder: string): void {
  run('tar', ['-xzf', packedTarball(), '-C', folder, '--strip-components=1']);
}
