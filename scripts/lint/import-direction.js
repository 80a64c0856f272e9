// An ESLint rule that keeps imports running one way through the project's layers.
import { dirname, relative, resolve, sep } from 'node:path';

const rootDir = resolve(import.meta.dirname, '../..');

const BASE = ['schema/', 'bindings/'];
const SIMULATION = [...BASE, 'ts/simulation/math/', 'ts/simulation/'];
const RUNTIME = [...SIMULATION, 'ts/network/', 'ts/index.'];

/** A file belongs to the first layer that its path starts with, and may import from that and those listed. */
const LAYERS = [
  ['wasm/', []],
  ['schema/', []],
  ['bindings/', ['wasm/', 'schema/']],
  ['ts/simulation/math/', ['bindings/']],
  ['ts/simulation/', SIMULATION],
  ['ts/network/', SIMULATION],
  ['ts/index.', RUNTIME],
  ['ts/view/', RUNTIME],
  ['ts/project/', SIMULATION],
  ['relay-server/', [...RUNTIME.filter((layer) => layer !== 'bindings/'), 'ts/project/']],
  ['ts/tools/', [...RUNTIME, 'ts/project/', 'relay-server/']],
];

const projectPath = (path) => relative(rootDir, path).split(sep).join('/');
const layerOf = (path) => LAYERS.find(([folder]) => path.startsWith(folder));

/** Why `file` may not import `specifier`, or undefined if it may. */
function objection(file, specifier) {
  const path = projectPath(file);
  const target = specifier.startsWith('.') ? projectPath(resolve(dirname(file), specifier)) : undefined;
  if (/^(examples|templates)\//.test(path)) {
    const staysInside = target === undefined || target.startsWith(`${path.split('/')[0]}/`);
    return staysInside ? undefined : "An example imports the engine by the package's public names.";
  }
  const layer = layerOf(path);
  if (!layer)
    return path.startsWith('ts/') ? 'This file is in no layer. See docs/architecture.md.' : undefined;
  if (/^retick(\/|$)/.test(specifier)) return 'The engine imports its own files by relative path.';
  if (target === undefined) return undefined;
  const [folder, allowed] = layer;
  const targetFolder = layerOf(target)?.[0] ?? target;
  if (targetFolder === folder || allowed.includes(targetFolder)) return undefined;
  return `${folder}* may not import ${target}. See the layers in docs/architecture.md.`;
}

export const importDirection = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    function check({ source }) {
      const message = typeof source?.value === 'string' && objection(context.filename, source.value);
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
