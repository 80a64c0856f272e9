import { dirname, join } from 'node:path';
import { buildGame } from '../../scripts/lib/games.js';
import { generate, readSchemaFile } from '../../ts/project/generate.js';
import { tempDirInProject } from '../support/temp-dir.js';
import type { Block } from './blocks.js';

export interface ProjectFile {
  name: string;
  language: string;
  browser: boolean;
}

/** A page's blocks as files on disk, in the order in which each first appears. */
export interface Project {
  folder: string;
  files: ProjectFile[];
}

export async function writeProject(blocks: readonly Block[]): Promise<Project> {
  const texts: Record<string, string> = {};
  const files = new Map<string, ProjectFile>();
  for (const { file, place, language, code, browser } of blocks) {
    const line = `line-${place.split(':')[1]}`;
    const name = file ?? (language === 'yaml' ? `${line}/ecs.yaml` : `${line}.${language}`);
    texts[name] = (texts[name] ?? '') + code;
    files.set(name, { name, language, browser: browser || files.get(name)?.browser === true });
  }
  const folder = tempDirInProject(texts);
  for (const { name } of [...files.values()].filter(({ language }) => language === 'yaml')) {
    await generate(await readSchemaFile(join(folder, name)), join(folder, dirname(name), 'gen'));
    const generated = join(dirname(name), 'gen/core.ts');
    files.set(generated, { name: generated, language: 'ts', browser: false });
  }
  if (Object.values(texts).some((text) => text.includes('./gen/systems.js'))) {
    await buildGame(folder, 'docs-game');
    files.set('gen/systems.ts', { name: 'gen/systems.ts', language: 'ts', browser: false });
  }
  return { folder, files: [...files.values()] };
}
