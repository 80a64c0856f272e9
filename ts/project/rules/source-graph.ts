import type { Node } from '@babel/types';
import { dirname } from 'node:path';
import type { Resolver } from '../esbuild-resolver.js';
import { keyOf, withoutTypes } from '../syntax.js';
import { fingerprintOf } from './fingerprint.js';
import { codeOf, type Binding } from './scopes.js';
import { readSource, SourceFile, type Import } from './source-file.js';

/** An expression, or with `binding` the declaration of a name and what changes it. */
export interface Code {
  readonly file: SourceFile;
  readonly node: Node;
  readonly binding?: Binding;
}

/** An export of a CommonJS file, any statement of which may set it; or of a file that is no script. */
interface Part {
  readonly whole: SourceFile | string;
  readonly name: string;
}

/** What an expression stands for. A string is the text of a file that is no script, or stands for one unseen. */
export type Value = Code | SourceFile | Part | string;

export const isCode = (value: Value): value is Code => typeof value === 'object' && 'node' in value;

/** Its names mean the same however it is installed, and the relay checks what must agree between its versions. */
const ENGINE = /^retick(\/|$)/;
const UNSEEN = 'unseen';

/** Follows names through a project's imports. It reads each file once, so it serves for one moment in time. */
export class SourceGraph {
  private readonly modules = new Map<string, Promise<SourceFile | string>>();
  private readonly contents = new Map<string, Promise<SourceFile | string>>();
  private readonly sources = new Set<string>();
  private readonly owners = new Map<SourceFile, Map<string, SourceFile>>();

  constructor(private readonly resolve: Resolver) {}

  /** The files that have been read. */
  get paths(): string[] {
    return [...this.sources];
  }

  read(path: string): Promise<SourceFile | string> {
    this.sources.add(path);
    const content = this.contents.get(path) ?? readSource(path, (source) => this.sources.add(source));
    this.contents.set(path, content);
    return content;
  }

  /** Looks through imports, constants and members, so that every way to name a value gives the same one. */
  async follow(file: SourceFile, origin: Node | Import, seen = new Set<object>()): Promise<Value> {
    if (seen.has(origin)) return UNSEEN;
    seen.add(origin);
    if (!('type' in origin)) {
      const module = await this.moduleAt(origin.specifier, file);
      return origin.name === '*' ? module : this.exportOf(module, origin.name, seen);
    }
    const node = withoutTypes(origin);
    if (node.type === 'MemberExpression')
      return (
        (await this.memberOf(await this.follow(file, node.object, new Set(seen)), node, seen)) ?? {
          file,
          node,
        }
      );
    const binding = file.scopes.bindingOf(node);
    if (!binding) return { file, node };
    const { declaration, changes } = binding;
    const isAlias = declaration.type === 'VariableDeclarator' && declaration.id.type === 'Identifier';
    const next = file.importOf(declaration) ?? (isAlias && changes.size === 0 ? declaration.init : undefined);
    return next ? this.follow(file, next, seen) : { file, node: declaration, binding };
  }

  /** A value's own text, and the values that it uses. */
  async describe(value: Value): Promise<{ text: string; uses: Value[] }> {
    if (typeof value === 'string') return { text: value, uses: [] };
    if ('whole' in value) return { text: value.name, uses: [value.whole] };
    if (value instanceof SourceFile) {
      if (value.isCommonJs) return this.describe({ file: value, node: value.program });
      const names = [...(await this.ownersOf(value)).keys()].sort();
      return { text: names.join(), uses: await Promise.all(names.map((name) => this.exportOf(value, name))) };
    }
    const { file, node, binding } = value;
    const prints = (binding ? codeOf(binding) : [node]).map((code) => fingerprintOf(code, file.scopes));
    const references = prints.flatMap((print) => print.references);
    const uses = await Promise.all(references.map((reference) => this.referredTo(file, reference)));
    return { text: [binding?.name, ...prints.map(({ text }) => text)].join(), uses };
  }

  private async referredTo(file: SourceFile, reference: Node): Promise<Value> {
    if (reference.type === 'CallExpression') {
      const [argument] = reference.arguments;
      // A package's own scripts only: the rest of what it requires may be native, or optional.
      const specifier = argument?.type === 'StringLiteral' ? argument.value : '';
      return /^\.(?!.*\.node$)/.test(specifier) ? this.moduleAt(specifier, file) : UNSEEN;
    }
    const value = await this.follow(file, reference);
    const parent = file.scopes.parents.get(reference);
    const isOneExport = value instanceof SourceFile && parent?.type === 'MemberExpression';
    return (isOneExport && (await this.memberOf(value, parent))) || value;
  }

  private async memberOf(owner: Value, access: Node, seen?: Set<object>): Promise<Value | undefined> {
    const key = keyOf(access);
    if (key === undefined) return undefined;
    if (typeof owner === 'string' || owner instanceof SourceFile) return this.exportOf(owner, key, seen);
    if ('whole' in owner) return { ...owner, name: `${owner.name}.${key}` };
    if (owner.node.type !== 'ObjectExpression') return undefined;
    const last = owner.node.properties.findLast((property) => (keyOf(property) ?? key) === key);
    if (!last || keyOf(last) !== key) return undefined;
    return this.follow(owner.file, last.type === 'ObjectProperty' ? last.value : last, seen);
  }

  private async exportOf(module: SourceFile | string, name: string, seen?: Set<object>): Promise<Value> {
    if (typeof module === 'string' || module.isCommonJs) return { whole: module, name };
    const owner = module.exports.has(name) ? module : (await this.ownersOf(module)).get(name);
    const origin = owner?.exports.get(name);
    return owner && origin ? this.follow(owner, origin, seen) : { whole: UNSEEN, name };
  }

  /** The file behind each name that a module exports, its `export *` included. */
  private async ownersOf(module: SourceFile): Promise<Map<string, SourceFile>> {
    const known = this.owners.get(module);
    if (known) return known;
    const owners = new Map<string, SourceFile>();
    const files = new Set([module]);
    for (const file of files) {
      for (const name of file.exports.keys())
        if (!owners.has(name) && (file === module || name !== 'default')) owners.set(name, file);
      for (const passed of await Promise.all(file.stars.map((specifier) => this.moduleAt(specifier, file))))
        if (passed instanceof SourceFile) files.add(passed);
    }
    this.owners.set(module, owners);
    return owners;
  }

  private moduleAt(specifier: string, importer: SourceFile): Promise<SourceFile | string> {
    if (ENGINE.test(specifier)) return Promise.resolve(UNSEEN);
    const key = `${dirname(importer.path)}\0${specifier}`;
    const module =
      this.modules.get(key) ??
      this.resolve(specifier, importer.path).then((path) => (path ? this.read(path) : specifier));
    this.modules.set(key, module);
    return module;
  }
}
