import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFiles, namesIn, rootDir } from '../../scripts/lib/project.js';

/** Every Markdown page, by its path from the project's root. */
export const pages: readonly string[] = [...namesIn('.', '.md'), ...findFiles(['docs', 'examples'], /\.md$/)];

export function readProjectFile(path: string): string {
  return readFileSync(join(rootDir, path), 'utf8');
}
