// Asks Emscripten's clang what some C files declare when they are compiled for wasm32.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Emscripten } from '../../../ts/tools/cli/toolchain/emscripten.js';
import { run } from '../../../ts/tools/cli/toolchain/programs.js';

/** A node of clang's JSON syntax tree, with the members that are read here. */
export interface Node {
  readonly kind: string;
  readonly name?: string;
  readonly inner?: readonly Node[];
  readonly type?: { readonly qualType: string };
  readonly decl?: { readonly name?: string };
  readonly value?: string;
  readonly tagUsed?: string;
  readonly completeDefinition?: boolean;
  readonly storageClass?: string;
  readonly variadic?: boolean;
  readonly section_name?: string;
}

export interface Sources {
  readonly files: readonly string[];
  readonly includeDirs: readonly string[];
  readonly emscripten: Emscripten;
}

export function childrenOf(node: Node, kind: string): Node[] {
  return (node.inner ?? []).filter((child) => child.kind === kind);
}

function compile({ files, includeDirs, emscripten }: Sources, flags: readonly string[], code = ''): string {
  const folder = mkdtempSync(join(tmpdir(), 'retick-abi-'));
  try {
    const unit = join(folder, 'unit.c');
    writeFileSync(unit, files.map((file) => `#include "${file}"\n`).join('') + code);
    const common = ['-std=c11', '-w', '-msimd128', '-DRT_LISTING_EXPORTS='];
    const args = [...common, ...includeDirs.map((path) => `-I${path}`), ...flags, unit];
    return run(join(dirname(emscripten.emcmake), 'emcc'), args, { env: emscripten.env, quiet: true });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The sources, followed by `code`. */
export function syntaxTree(sources: Sources, code?: string): Node {
  try {
    return JSON.parse(compile(sources, ['-fsyntax-only', '-Xclang', '-ast-dump=json'], code)) as Node;
  } catch (error) {
    // This throws the compiler's complaints again, without megabytes of tree before them.
    compile(sources, ['-fsyntax-only'], code);
    throw error;
  }
}

/** The sorted names of the macros that take no arguments, and stand for more than an attribute. */
export function valueMacros(sources: Sources): string[] {
  const definitions = compile(sources, ['-E', '-dM']).split('\n');
  return definitions
    .map((line) => line.trim().split(' '))
    .filter(([, name, body]) => body && !name.includes('(') && !/^(__attribute__|RT_EXPORT)/.test(body))
    .map(([, name]) => name)
    .sort();
}

/** Collects questions about expressions, for one run of the compiler. Each gives a function that has its answer. */
export class Probe {
  private readonly lines: string[] = [];
  private answers = new Map<string | undefined, Node>();

  typeOf(expression: string): () => Node {
    const name = `probe_${this.lines.length}`;
    this.lines.push(`typedef __typeof__(${expression}) ${name};`);
    return () => this.answers.get(name)!.inner![0];
  }

  valueOf(expression: string): () => number {
    const name = `probe_${this.lines.length}`;
    this.lines.push(`enum ${name} { ${name}_value = ${expression} };`);
    const evaluated = (node: Node): string =>
      node.kind === 'ConstantExpr' ? node.value! : evaluated(node.inner![0]);
    return () => Number(evaluated(this.answers.get(name)!));
  }

  run(sources: Sources): void {
    this.answers = new Map(
      syntaxTree(sources, this.lines.join('\n')).inner!.map((node) => [node.name, node]),
    );
  }
}
