// Rewrites schema/ecs.schema.json after a change to the schema language.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { buildJsonSchema } from '../schema/emit/json-schema.js';

const filepath = fileURLToPath(new URL('../schema/ecs.schema.json', import.meta.url));
const options = { ...(await resolveConfig(filepath)), filepath };
writeFileSync(filepath, await format(JSON.stringify(buildJsonSchema()), options));
