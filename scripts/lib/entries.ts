import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDir } from './project.js';

export interface Entry {
  /** As it is imported: `retick/math`. */
  specifier: string;
  /** Its last part: `math`, or `retick`. */
  name: string;
  /** Its built module and declarations, from the package's root. */
  module: string;
  types: string;
  /** The file that they are built from, as an absolute path. */
  source: string;
  inBrowser: boolean;
}

const NOT_FOR_PAGES = ['server', 'tickets', 'testing', 'vite', 'eslint', 'register'];

const manifest = JSON.parse(readFileSync(join(rootDir, 'package.json'), 'utf8')) as {
  exports: Record<string, string | { types: string; default: string }>;
  peerDependencies: Record<string, string>;
};

export const peerDependencies: readonly string[] = Object.keys(manifest.peerDependencies);

/** The package's entry points, from the exports in package.json. */
export const entries: readonly Entry[] = Object.entries(manifest.exports).flatMap(([subpath, target]) => {
  if (typeof target === 'string') return [];
  const specifier = `retick${subpath.slice(1)}`;
  const name = specifier.replace('retick/', '');
  return [
    {
      specifier,
      name,
      module: target.default,
      types: target.types,
      source: join(rootDir, target.default.replace(/^\.\/dist\/(.*)\.js$/, '$1.ts')),
      inBrowser: !NOT_FOR_PAGES.includes(name),
    },
  ];
});

/** Makes a bundler take the package's names from the sources. */
export const sourceAliases: readonly { find: RegExp; replacement: string }[] = entries.map(
  ({ specifier, source }) => ({ find: new RegExp(`^${specifier}$`), replacement: source }),
);
