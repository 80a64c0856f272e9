// An ESLint rule that keeps imports running one way through the project's layers.
import { dirname, relative, resolve, sep } from 'node:path';

const rootDir = resolve(import.meta.dirname, '../..');

/** A file belongs to the first layer whose folder holds it, and may import from that layer and those listed. */
const LAYERS = [
  ['wasm/', []],
  ['schema/', []],
  ['bindings/', ['wasm/', 'schema/']],
  ['ts/simulation/math/', ['bindings/']],
  [
    'ts/tools/cli/',
    ['bindings/', 'schema/', 'ts/simulation/math/', 'ts/', 'relay-server/', 'ts/tools/testing/'],
  ],
  ['ts/tools/testing/', ['bindings/', 'schema/', 'ts/simulation/math/', 'ts/', 'relay-server/']],
  ['ts/tools/vite/', ['bindings/', 'schema/', 'ts/', 'relay-server/']],
  ['ts/', ['bindings/', 'schema/', 'ts/simulation/math/']],
  ['relay-server/', ['bindings/', 'schema/', 'ts/']],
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
  if (!layer) return undefined;
  if (/^retick(\/|$)/.test(specifier)) return 'The engine imports its own files by relative path.';
  if (target === undefined) return undefined;
  const [folder, allowed] = layer;
  const targetFolder = layerOf(target)?.[0] ?? target;
  if (targetFolder === folder || allowed.includes(targetFolder)) return undefined;
  return `${folder} may not import from ${targetFolder}.`;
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
