import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { emitTypeScript, parseSchema } from '../../schema/index.js';
import { tempDirInProject } from './temp-dir.js';

/**
 * Generates a schema's module and imports it. `Module` says what the test expects of it; for checked types,
 * keep an ecs.yaml beside the test and import its gen/core.js instead.
 */
export async function importGenerated<Module = Record<string, unknown>>(yaml: string): Promise<Module> {
  const folder = tempDirInProject({ 'core.ts': emitTypeScript(parseSchema(yaml)) });
  return (await import(pathToFileURL(join(folder, 'core.ts')).href)) as Module;
}
