// Installs the npm dependencies if any is missing or at another version. Plain JavaScript: it runs first.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

function readManifest(path) {
  const url = new URL(path, root);
  return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')) : {};
}

const { dependencies, devDependencies } = readManifest('package.json');
const upToDate = Object.entries({ ...dependencies, ...devDependencies }).every(
  ([name, version]) => readManifest(`node_modules/${name}/package.json`).version === version,
);

if (!upToDate) {
  console.error('> Installing the npm dependencies');
  try {
    execSync('npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund', {
      cwd: fileURLToPath(root),
      stdio: ['ignore', process.stderr, process.stderr],
    });
  } catch {
    // npm has already said why.
    process.exit(1);
  }
}
