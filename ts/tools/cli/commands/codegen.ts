import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quote } from '../../../../schema/problems.js';
import { readSchemaFile, staleFiles, writeGenerated } from '../../../project/generate.js';
import { staleMaps } from '../../../project/maps/generate-maps.js';
import { MAP_FILE } from '../../../project/maps/map-file.js';
import { UsageError, UserError, defineCommand } from '../command.js';

export const command = defineCommand({
  operands: ['[schema]', '[maps...]'],
  description:
    'Checks a schema (default: ecs.yaml) and writes core.ts, which exports a class for each of its names,\n' +
    '`schema` and `createRunner`, and core.h for systems in C. If the schema has mistakes, lists them all and writes nothing.\n' +
    'Each map, such as levels/yard.tmx, .tmj, .glb or .gltf, becomes a module, such as maps/yard.ts.',
  options: {
    out: { value: 'DIR', help: 'Where to write (default: gen, beside the schema)' },
    check: { help: 'Write nothing, and fail if the output is out of date' },
  },
  async run({ out, check }, operands) {
    const mapPaths = operands.filter((path) => MAP_FILE.test(path));
    const others = operands.filter((path) => !MAP_FILE.test(path));
    if (others.length > 1) throw new UsageError(`Unexpected argument ${quote(others[1])}.`);
    const [schemaPath = 'ecs.yaml'] = others;
    const isForMapsOnly = mapPaths.length > 0 && others.length === 0 && !existsSync(schemaPath);
    const schema = isForMapsOnly ? undefined : await readSchemaFile(schemaPath);

    const outDirectory = out ?? join(dirname(schemaPath), 'gen');
    const mapsDirectory = join(outDirectory, 'maps');
    const code = schema ? await staleFiles(schema, outDirectory) : [];
    const maps = await staleMaps(mapPaths, mapsDirectory);
    const stale = [...code, ...maps].map(({ path }) => path).join(', ');
    if (check && stale) throw new UserError(`Out of date: ${stale}. Run again without --check.`);
    if (code.length > 0) await writeGenerated(code, outDirectory);
    if (maps.length > 0) await writeGenerated(maps, mapsDirectory);
    const outcome = stale ? `Wrote ${stale}` : `${outDirectory} is up to date`;
    console.log(schema ? `${outcome} (schema ${schema.hash})` : outcome);
  },
});
