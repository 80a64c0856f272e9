// Installs the npm packages that the running script needs, if any is missing or at another version. Plain
// JavaScript: it runs first.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

function readManifest(path) {
  const url = new URL(path, root);
  return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')) : {};
}

const { dependencies, devDependencies, peerDependencies } = readManifest('package.json');

/** The development packages of the scripts that a newcomer runs first. Any other script gets them all. */
const NEEDS = {
  start: (name) => ['tsx', 'typescript', 'pixi.js', 'node-datachannel'].includes(name),
  // It builds the package, whose declarations name the types of its peers.
  create: (name) => NEEDS.start(name) || name in peerDependencies || /^@types\/|\/types$/.test(name),
};

const needs = NEEDS[process.env.npm_lifecycle_event];
const wanted = Object.entries(devDependencies).filter(([name]) => needs?.(name) ?? true);
const upToDate = [...Object.entries(dependencies), ...wanted].every(
  ([name, version]) => readManifest(`node_modules/${name}/package.json`).version === version,
);

if (!upToDate) {
  console.error('> Installing the npm dependencies');
  // npm installs a part of the development packages only by taking them for ordinary ones, which it warns of.
  const selection = needs
    ? `--omit=dev --omit=peer --save-prod --loglevel=error ${wanted.map((pin) => pin.join('@')).join(' ')}`
    : '--include=dev';
  try {
    execSync(`npm install --ignore-scripts --no-save --no-audit --no-fund ${selection}`, {
      cwd: fileURLToPath(root),
      stdio: ['ignore', process.stderr, process.stderr],
    });
  } catch {
    // npm has already said why.
    process.exit(1);
  }
}
