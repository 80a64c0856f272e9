// The pages of docs/api, from the built package's declarations and their comments.
import { join } from 'node:path';
import ts from 'typescript';
import { entries, type Entry } from './entries.js';

export const REFERENCE_FOLDER = 'docs/api';

const NOTICE = '<!-- Written by `npm run api:update`. Edit the source, not this file. -->';

const anchorOf = (name: string): string => name.toLowerCase().replace(/[^\w-]/g, '');
const linkTo = (name: string, page = ''): string => `[\`${name}\`](${page}#${anchorOf(name)})`;
const byName = ([a]: Named, [b]: Named): number => (a.toLowerCase() < b.toLowerCase() ? -1 : Number(a !== b));

type Named = readonly [name: string, symbol: ts.Symbol];

function isHidden(member: ts.Node): boolean {
  const flags = ts.getCombinedModifierFlags(member as ts.Declaration);
  return (flags & ts.ModifierFlags.Private) !== 0 || member.getText() === '#private;';
}

/** Without its own comment or its private members. */
function textOf(declaration: ts.Declaration): string {
  const node = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  const hidden = ts.isClassDeclaration(node) ? node.members.filter(isHidden) : [];
  return hidden
    .reduce((text, member) => text.replace(member.getFullText(), ''), node.getText())
    .replace(/^(export )?(default )?(declare )?/, '')
    .replace(/import\("[^"]*"\)\./g, '')
    .replace(/^ +/gm, (indent) => indent.slice(indent.length / 2));
}

class Reference {
  private readonly program: ts.Program;
  private readonly checker: ts.TypeChecker;
  /** Each public name is described once, on the page of the first entry that exports it. */
  private readonly homes = new Map<ts.Symbol, Entry>();

  constructor(private readonly packageDir: string) {
    const roots = entries.map(({ types }) => join(packageDir, types));
    this.program = ts.createProgram(roots, { module: ts.ModuleKind.NodeNext, types: [] });
    this.checker = this.program.getTypeChecker();
    for (const entry of entries)
      for (const [, symbol] of this.exportsOf(entry))
        if (!this.homes.has(symbol)) this.homes.set(symbol, entry);
  }

  page(entry: Entry): string {
    const exported = this.exportsOf(entry);
    const own = exported.filter(([, symbol]) => this.homes.get(symbol) === entry);
    const contents = exported.map(([name, symbol]) => {
      const home = this.homes.get(symbol)!;
      return linkTo(name, home === entry ? '' : `${home.name}.md`);
    });
    const unexported = this.typesNamedBy(own, entry);
    return [
      NOTICE,
      `# \`${entry.specifier}\``,
      contents.join(', ') || 'It exports nothing.',
      ...own.map((named) => this.section('##', named)),
      ...(unexported.length > 0 ? ['## Types that are named above and not exported'] : []),
      ...unexported.map((named) => this.section('###', named)),
    ].join('\n\n');
  }

  private resolved(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  private exportsOf({ types }: Entry): Named[] {
    const module = this.checker.getSymbolAtLocation(
      this.program.getSourceFile(join(this.packageDir, types))!,
    );
    const symbols = module ? this.checker.getExportsOfModule(module) : [];
    return symbols.map((symbol): Named => [symbol.name, this.resolved(symbol)]).sort(byName);
  }

  /** A type that a public signature names is public in effect. */
  private typesNamedBy(named: readonly Named[], entry: Entry): Named[] {
    const found: Named[] = [];
    const visit = (node: ts.Node): void => {
      if (ts.isClassElement(node) && isHidden(node)) return;
      const met = ts.isIdentifier(node) ? this.checker.getSymbolAtLocation(node) : undefined;
      const symbol = met && this.resolved(met);
      if (symbol && !this.homes.has(symbol) && this.isOurs(symbol)) {
        this.homes.set(symbol, entry);
        found.push([symbol.name, symbol]);
        symbol.declarations?.forEach(visit);
      }
      node.forEachChild(visit);
    };
    for (const [, symbol] of named) symbol.declarations?.forEach(visit);
    return found.sort(byName);
  }

  private isOurs({ declarations: [declaration] = [] }: ts.Symbol): boolean {
    if (!declaration?.parent) return false;
    const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
    const { parent } = statement;
    return ts.isSourceFile(parent) && join(parent.fileName).startsWith(join(this.packageDir, 'dist'));
  }

  private section(level: string, [name, symbol]: Named): string {
    const comment = ts.displayPartsToString(symbol.getDocumentationComment(this.checker));
    const code = (symbol.declarations ?? []).map(textOf).join('\n');
    return [`${level} ${name}`, comment, `\`\`\`typescript\n${code}\n\`\`\``].filter(Boolean).join('\n\n');
  }
}

/** The text of each page, by its file's name. `packageDir` holds the unpacked package. */
export function writeReference(packageDir: string): Map<string, string> {
  const reference = new Reference(packageDir);
  const list = entries.map(({ name, specifier }) => `- [\`${specifier}\`](${name}.md)`).join('\n');
  const index = `${NOTICE}\n\n# API reference\n\nEvery name that each entry of the package exports, with its type.\n\n${list}`;
  const pages = entries.map((entry) => [`${entry.name}.md`, reference.page(entry)] as const);
  return new Map([['README.md', index] as const, ...pages].map(([name, text]) => [name, `${text}\n`]));
}
