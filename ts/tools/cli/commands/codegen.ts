import { dirname, join } from 'node:path';
import { generate, readSchemaFile, staleFiles } from '../../../project/generate.js';
import { UserError, defineCommand } from '../command.js';

export const command = defineCommand({
  operands: ['[schema]'],
  description:
    'Checks a schema (default: ecs.yaml) and writes core.ts, which exports a class for each of its names,\n' +
    '`schema` and `createRunner`, and core.h for systems in C. If the schema has mistakes, lists them all and writes nothing.',
  options: {
    out: { value: 'DIR', help: 'Where to write (default: gen, beside the schema)' },
    check: { help: 'Write nothing, and fail if the output is out of date' },
  },
  async run({ out, check }, [schemaPath = 'ecs.yaml']) {
    const outDirectory = out ?? join(dirname(schemaPath), 'gen');
    const schema = await readSchemaFile(schemaPath);
    const stale = check ? await staleFiles(schema, outDirectory) : [];
    if (stale.length > 0) {
      throw new UserError(
        `Out of date: ${stale.map(({ path }) => path).join(', ')}. Run again without --check.`,
      );
    }
    const written = check ? [] : await generate(schema, outDirectory);
    const outcome = written.length > 0 ? `Wrote ${written.join(', ')}` : `${outDirectory} is up to date`;
    console.log(`${outcome} (schema ${schema.hash})`);
  },
});
