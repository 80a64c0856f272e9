import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { quote } from '../../../../schema/problems.js';
import { suggest } from '../../../../schema/suggest.js';
import { generate, readSchemaFile } from '../../../project/generate.js';
import { defineCommand, UsageError, UserError } from '../command.js';
import { engineSource } from '../scaffold/engine-source.js';
import { projectFiles, SCHEMA_PATH, type TemplateName, TEMPLATES } from '../scaffold/templates.js';

const TEMPLATE_NAMES = Object.keys(TEMPLATES) as TemplateName[];
const MAX_NAME_LENGTH = 214;

export const command = defineCommand({
  operands: ['<folder>'],
  description: 'Writes a small working online game into a new or empty folder, whose name becomes its own.',
  options: {
    template: { value: 'NAME', default: 'pixi', help: TEMPLATE_NAMES.join(' or ') },
    retick: {
      value: 'SPEC',
      help: "The project's dependency on Retick (default: where this copy came from, or a tarball of it)",
    },
  },
  async run(options, [path]) {
    const template = templateNamed(options.template);
    if (path.trim() === '') throw new UsageError('Missing <folder>.');
    const folder = resolve(path);
    const name = packageNameFor(basename(folder));
    await checkEmpty(folder);

    const engine = engineSource(options.retick);
    for (const [file, content] of [...projectFiles(template, name, engine.dependency), ...engine.files]) {
      await mkdir(dirname(join(folder, file)), { recursive: true });
      await writeFile(join(folder, file), content, { flag: 'wx' });
    }
    const schemaPath = join(folder, SCHEMA_PATH);
    await generate(await readSchemaFile(schemaPath), join(dirname(schemaPath), 'gen'));

    const steps = [...stepsInto(folder), 'npm install', 'npm run dev'];
    console.log(`Created ${name}. To play it:\n\n${steps.map((step) => `  ${step}\n`).join('')}`);
  },
});

function templateNamed(name: string): TemplateName {
  const template = TEMPLATE_NAMES.find((known) => known === name.toLowerCase());
  if (!template) throw new UsageError(`Unknown template ${quote(name)}. ${suggest(name, TEMPLATE_NAMES)}`);
  return template;
}

/** npm takes fewer names than a file system does. What is left is safe in HTML and Markdown too. */
function packageNameFor(folderName: string): string {
  const words =
    folderName
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{Mark}/gu, '')
      .match(/[a-z0-9]+/g) ?? [];
  const name = words.join('-').slice(0, MAX_NAME_LENGTH);
  return name === '' || name === 'retick' ? 'my-game' : name;
}

/** A repository with no files in it counts as empty. */
async function checkEmpty(folder: string): Promise<void> {
  const entries = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw error.code === 'ENOTDIR' ? new UserError(`${folder} is a file, or is inside one.`) : error;
  });
  const found = entries.find((entry) => entry !== '.git' && entry !== '.DS_Store');
  if (found === undefined) return;
  throw new UserError(`${folder} is not empty: it holds ${quote(found)}. Choose a new or empty folder.`);
}

function stepsInto(folder: string): string[] {
  const path = relative('.', folder);
  if (path === '') return [];
  const isPlain = /^[\w.][\w./\\:-]*$/.test(path);
  return [isPlain ? `cd ${path}` : `cd '${folder.replaceAll("'", "'\\''")}'`];
}
