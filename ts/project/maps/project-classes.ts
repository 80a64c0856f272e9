// A map holds only the properties that differ from their class's. The defaults are in the Tiled project.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Entry } from './entry.js';
import { fromMapFolder, pathIn, type MapFiles } from './files.js';

export type Usage = 'property' | 'map' | 'layer' | 'object' | 'tile' | 'tileset';

/** The members of each class, by its usage, a space and its name. */
export type Classes = ReadonlyMap<string, readonly Entry[]>;

const USAGES: readonly Usage[] = ['property', 'map', 'layer', 'object', 'tile', 'tileset'];

export function readClasses(map: Entry, files: MapFiles): Classes {
  const classes = new Map<string, readonly Entry[]>();
  const project = findProject(map, files);
  if (!project) return classes;
  for (const type of objectTypesOf(project, files)) {
    const members = type
      .list('properties', 'property')
      .map(({ fields }) => type.item({ value: fields.default, ...fields }, 'property'));
    for (const usage of ['object', 'tile']) classes.set(`${usage} ${type.text('name')}`, members);
  }
  for (const type of project.list('propertyTypes', 'type')) {
    if (type.text('type') !== 'class') continue;
    const { useAs = ['property'] } = type.fields;
    const members = type.list('members', 'member');
    for (const usage of USAGES)
      if (Array.isArray(useAs) && useAs.includes(usage))
        classes.set(`${usage} ${type.text('name')}`, members);
  }
  return classes;
}

/** The nearest, up to the root of the package or the repository, so that every copy of those finds the same. */
function findProject(map: Entry, files: MapFiles): Entry | undefined {
  for (
    let path = dirname(map.file.path), folder = '.';
    ;
    path = dirname(path), folder = posix.join(folder, '..')
  ) {
    const names = namesIn(path).filter((name) => /^[^.].*\.tiled-project$/.test(name));
    if (names.length > 1)
      map.refuse(
        `Its classes could come from ${names.sort().join(' or ')}, in ${path}. Keep one project there.`,
      );
    if (names.length === 1) return files.document({ path: join(path, names[0]), folder }, map);
    const isRoot = ['package.json', '.git'].some((name) => existsSync(join(path, name)));
    if (isRoot || dirname(path) === path) return undefined;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // A folder far above the map may be closed to this user.
    if (/^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

/** Up to Tiled 1.8, the classes of objects and tiles were in a file of their own. */
function objectTypesOf(project: Entry, files: MapFiles): Entry[] {
  const written = project.text('objectTypesFile');
  if (written === '') return [];
  const folder = posix.dirname(fromMapFolder(project.file, written));
  return files
    .document({ path: pathIn(project, 'objectTypesFile'), folder }, project)
    .list('objecttypes', 'type');
}
