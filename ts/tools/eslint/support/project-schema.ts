import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Rule } from 'eslint';
import type { Schema } from '../../../../schema/model.js';
import { parseSchema } from '../../../../schema/parse.js';
import { SchemaError } from '../../../../schema/problems.js';

const parsed = new Map<string, { modifiedMs: number; schema: Schema | undefined }>();

/** The schema that `settings.retick.schema` names, or else the nearest `ecs.yaml` above the linted file. */
export function projectSchema(context: Rule.RuleContext): Schema | undefined {
  const named = (context.settings.retick as { schema?: string } | undefined)?.schema;
  const path =
    named === undefined ? nearestSchema(resolve(context.cwd, context.filename)) : resolve(context.cwd, named);
  if (path === undefined) return undefined;
  const modifiedMs = statSync(path).mtimeMs;
  if (parsed.get(path)?.modifiedMs !== modifiedMs) parsed.set(path, { modifiedMs, schema: tryParse(path) });
  return parsed.get(path)?.schema;
}

function nearestSchema(below: string): string | undefined {
  const folder = dirname(below);
  if (folder === below) return undefined;
  return existsSync(join(folder, 'ecs.yaml')) ? join(folder, 'ecs.yaml') : nearestSchema(folder);
}

/** A schema's mistakes are the generator's to report, not a reason for linting to stop. */
function tryParse(path: string): Schema | undefined {
  try {
    return parseSchema(readFileSync(path), path);
  } catch (error) {
    if (error instanceof SchemaError) return undefined;
    throw error;
  }
}
