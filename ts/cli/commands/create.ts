import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { quote } from '../../../schema/problems.js';
import { suggest } from '../../../schema/suggest.js';
import { generate, readSchemaFile } from '../../project/generate.js';
import { defineCommand, UsageError, UserError } from '../command.js';
import { engineSource } from '../scaffold/engine-source.js';
import { projectFiles, SCHEMA_PATH, type TemplateName, TEMPLATES } from '../scaffold/templates.js';

const TEMPLATE_NAMES = Object.keys(TEMPLATES) as TemplateName[];
const PACKAGE_NAME = /^[a-z0-9][a-z0-9._-]{0,213}$/;
const RESERVED_NAMES = ['retick', 'node_modules', 'favicon.ico'];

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
    if (path === '') throw new UsageError('Missing <folder>.');
    const folder = resolve(path);
    const name = checkName(basename(folder));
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
  const template = TEMPLATE_NAMES.find((known) => known === name);
  if (!template) throw new UsageError(`Unknown template ${quote(name)}. ${suggest(name, TEMPLATE_NAMES)}`);
  return template;
}

function checkName(name: string): string {
  if (RESERVED_NAMES.includes(name)) throw new UsageError(`The name ${quote(name)} is reserved.`);
  if (PACKAGE_NAME.test(name)) return name;
  throw new UsageError(
    `${quote(name)} cannot be a package's name. Use up to 214 lower-case letters, digits, "-", "_" and ".", ` +
      'starting with a letter or digit, such as "my-game".',
  );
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
