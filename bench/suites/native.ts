import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nativeBuild } from '../../scripts/lib/native.js';
import { depsDir, rootDir } from '../../scripts/lib/project.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { installFromCondaForge } from '../../ts/tools/cli/toolchain/conda.js';
import { ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';
import { program, type Row, type Suite } from '../harness/suite.js';

const build = { ...nativeBuild('bench-native', {}), sourceDir: join(rootDir, 'bench/native') };
const [ours, entt] = ['ours', 'entt'].map((name) => join(build.buildDir, name));

function targetRow(name: string, form: string, otherForm: string): Row {
  const against = [program(`EnTT ${form}`, entt, name), program(`EnTT ${otherForm}`, entt, name, 'other')];
  return { name, ours: program('Retick', ours, name), against, target: 0.9 };
}

const structural = (name: string): Row[] => [
  targetRow(name, 'ranges', 'per entity'),
  {
    name: `${name}-per-entity`,
    ours: program('Retick', ours, name, 'per-entity'),
    against: program('EnTT per entity', entt, name, 'other'),
  },
];

const iterating = (name: string, form: string): Row[] => [
  targetRow(name, form, 'view'),
  {
    name: `${name}-raw-pages`,
    ours: program('Retick', ours, name),
    against: program('a loop over raw pages', entt, name, 'pages'),
  },
];

export default {
  description: 'The scenarios of ecs_bench_suite, compiled natively',
  rows: [
    ...structural('insert'),
    ...iterating('iterate', 'group'),
    ...iterating('fragmented', 'storage'),
    ...structural('add-remove'),
  ],
  prepare() {
    const prefix = join(depsDir, 'entt');
    if (!existsSync(join(prefix, 'include/entt')) && !installFromCondaForge(prefix, ['entt=3.16.0']))
      throw new ToolchainError(
        `EnTT 3.16.0 is missing. Install micromamba, or put its headers in ${prefix}/include/entt`,
      );
    buildTargets(build, ['ours', 'entt']);
  },
} satisfies Suite;
