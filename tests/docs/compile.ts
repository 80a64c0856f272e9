import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { rootDir } from '../../scripts/lib/project.js';
import { writeFiles } from '../support/temp-dir.js';
import type { Project, ProjectFile } from './project.js';

const { config } = ts.readConfigFile(join(rootDir, 'tsconfig.json'), (path) => ts.sys.readFile(path)) as {
  config: { compilerOptions: unknown };
};
const options: ts.CompilerOptions = {
  ...ts.convertCompilerOptionsFromJson(config.compilerOptions, rootDir).options,
  pathsBasePath: rootDir,
  moduleDetection: ts.ModuleDetectionKind.Force,
  emitDecoratorMetadata: true,
  noImplicitOverride: false,
  isolatedModules: false,
  allowJs: true,
};

/** Finds and parses the engine and the standard library once for all pages. */
function createCachingHost(): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const getSourceFile: ts.CompilerHost['getSourceFile'] = (path, ...rest) => {
    if (!parsed.has(path)) parsed.set(path, host.getSourceFile(path, ...rest));
    return parsed.get(path);
  };
  const found = ts.createModuleResolutionCache(rootDir, (path) => path, options);
  return {
    ...host,
    getSourceFile,
    getModuleResolutionCache: () => found,
    resolveModuleNameLiterals: (literals, importer, _reference, _options, file) =>
      literals.map((literal) => {
        const mode = ts.getModeForUsageLocation(file, literal, options);
        return ts.resolveModuleName(literal.text, importer, options, host, found, undefined, mode);
      }),
  };
}

const host = createCachingHost();

export function scriptsOf(project: Project): ProjectFile[] {
  return project.files.filter(({ language }) => ['ts', 'tsx', 'js'].includes(language));
}

export function checkTypes(project: Project): void {
  const paths = scriptsOf(project).map(({ name }) => join(project.folder, name));
  if (paths.length === 0) return;
  const program = ts.createProgram(paths, options, host);
  const diagnostics = paths
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  const text = ts.formatDiagnostics(diagnostics, { ...host, getCurrentDirectory: () => project.folder });
  assert.ok(diagnostics.length === 0, text);
}

/** Where `emit` puts a script's JavaScript. */
export function emittedPath(project: Project, { name }: ProjectFile): string {
  return join(project.folder, 'out', name.replace(/\.tsx?$/, '.js'));
}

/** Compiles with tsc, for its decorator metadata, and turns each `value; // => shown` into an assertion. */
export function emit(project: Project): void {
  const importAssertion = `import { assertShown } from ${JSON.stringify(join(import.meta.dirname, 'shown.ts'))};`;
  for (const file of scriptsOf(project)) {
    const source = readFileSync(join(project.folder, file.name), 'utf8');
    const asserted = source.replace(/^(\s*)(\S.*); +\/\/ => (.+)$/gm, '$1assertShown($2, $3);');
    const { outputText } = ts.transpileModule(asserted === source ? source : importAssertion + asserted, {
      fileName: file.name,
      compilerOptions: { ...options, module: ts.ModuleKind.ESNext },
    });
    writeFiles('/', { [emittedPath(project, file)]: outputText });
  }
}
