import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { findFiles, rootDir } from '../../scripts/lib/project.js';

const EXPECTS_AN_ERROR = /^\s*\/\/ @ts-expect-error/m;

test('a test that expects a type error gets that one, and no other', () => {
  const paths = findFiles(['tests'], /\.tsx?$/)
    .map((path) => join(rootDir, path))
    .filter((path) => EXPECTS_AN_ERROR.test(readFileSync(path, 'utf8')));
  assert.ok(paths.length > 0);
  const { config } = ts.readConfigFile(join(rootDir, 'tsconfig.json'), (path) => ts.sys.readFile(path));
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, rootDir);
  const host = ts.createCompilerHost(options);
  const program = ts.createProgram(paths, options, host);
  const diagnostics = paths.flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)));
  assert.equal(ts.formatDiagnostics(diagnostics, host), '');
});
