// Node module hooks that run this checkout's TypeScript. Each file is compiled once for all processes.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('../../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const digest = (...texts) => createHash('sha1').update(texts.join('\0')).digest('hex');

const tsconfigRaw = read('tsconfig.json');
const { paths } = JSON.parse(tsconfigRaw).compilerOptions;
const compiler = digest(read(import.meta.url), tsconfigRaw, read('node_modules/esbuild/package.json'));
const cache = new URL(`build/compiled-tests/${compiler}-${process.version}/`, root);
const TYPESCRIPT = /^file:[^?#]*\.(ts|mts|tsx)([?#]|$)/;

export function resolve(specifier, context, nextResolve) {
  if (Object.hasOwn(paths, specifier))
    return { url: new URL(paths[specifier][0], root).href, shortCircuit: true };
  if (/^(\.|\/|file:).*\.m?js$/.test(specifier)) {
    const stem = new URL(specifier, context.parentURL).href.slice(0, -'js'.length);
    const url = [`${stem}ts`, `${stem}tsx`].find((source) => existsSync(new URL(source)));
    if (url) return { url, shortCircuit: true };
  }
  return nextResolve(specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!TYPESCRIPT.test(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  const text = readFileSync(path, 'utf8');
  const cached = fileURLToPath(new URL(digest(path, text), cache));
  if (existsSync(cached)) return { format: 'module', source: readFileSync(cached), shortCircuit: true };
  const source = await compile(path, text);
  // A temporary folder's files never come back.
  if (url.startsWith(root.href) && !url.startsWith(`${root.href}build/`)) store(cached, source);
  return { format: 'module', source, shortCircuit: true };
}

async function compile(sourcefile, text) {
  const { transform } = await import('esbuild');
  const { code } = await transform(text, {
    sourcefile,
    loader: sourcefile.endsWith('x') ? 'tsx' : 'ts',
    target: `node${process.versions.node}`,
    tsconfigRaw,
    sourcemap: 'inline',
    sourcesContent: false,
  });
  return code;
}

/** Renamed into place, so that another process never reads half of it. */
function store(path, source) {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(cache, { recursive: true });
  writeFileSync(draft, source);
  renameSync(draft, path);
}
