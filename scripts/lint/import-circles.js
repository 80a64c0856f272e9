// An ESLint rule that refuses circles of imports among the files and folders of any one folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import ts from 'typescript';

const SCRIPT = /\.(tsx?|m?js)$/;
const SKIPPED_FOLDERS = ['node_modules', 'dist', 'gen'];

/** A script's path without its extension, so that `a.js` in an import finds `a.ts`. */
const moduleOf = (path) => path.replace(SCRIPT, '');

function isTypeOnly(node) {
  if (ts.isImportTypeNode(node) || node.isTypeOnly || node.importClause?.isTypeOnly) return true;
  const names = (node.importClause?.namedBindings ?? node.exportClause)?.elements ?? [];
  return !node.importClause?.name && names.length > 0 && names.every((name) => name.isTypeOnly);
}

function specifierOf(node) {
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  const isDynamic = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  return isDynamic ? node.arguments[0] : node.moduleSpecifier;
}

/** An import joins two children of the deepest folder that holds both its ends. A folder's name ends in `/`. */
function siblingsOf(importer, imported) {
  const ends = [importer, imported].map((path) => moduleOf(path).split(/(?<=\/)/));
  const depth = ends[0].findIndex((part, index) => part !== ends[1][index]);
  const [from, to] = ends.map((parts) => parts.slice(0, depth + 1).join(''));
  // The top-level folders are left to import-direction.js, whose layers cut across them.
  return depth > 0 ? { from, to } : undefined;
}

function linksOf(path, text) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  const links = [];
  const visit = (node) => {
    ts.forEachChild(node, visit);
    const specifier = specifierOf(node);
    if (!specifier || !ts.isStringLiteralLike(specifier) || !specifier.text.startsWith('.')) return;
    const target = posix.join(posix.dirname(path), specifier.text);
    // Two files of one folder are one design, and may name each other's types.
    if (posix.dirname(target) === posix.dirname(path) && isTypeOnly(node)) return;
    const siblings = siblingsOf(path, target);
    if (siblings) links.push({ ...siblings, path, target, offset: specifier.getStart(file) });
  };
  visit(file);
  return links;
}

function* scriptsIn(root, folder) {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name)) yield* scriptsIn(root, path);
    else if (SCRIPT.test(path)) yield path;
  }
}

/** For each top-level folder, the links of each file. It is read once, and a file again when it is linted. */
const trees = new Map();

function treeOf(root, folder) {
  const read = (path) => [path, linksOf(path, readFileSync(join(root, path), 'utf8'))];
  const key = join(root, folder);
  if (!trees.has(key)) trees.set(key, new Map([...scriptsIn(root, folder)].map(read)));
  return trees.get(key);
}

/** The shortest circle that begins with `first`, if there is one. */
function circleThrough(first, links) {
  const routes = new Map([[first.to, [first]]]);
  for (const [end, route] of routes) {
    if (end === first.from) return route;
    for (const link of links) {
      if (link.from === end && !routes.has(link.to)) routes.set(link.to, [...route, link]);
    }
  }
  return undefined;
}

function describe(circle) {
  const names = [...circle, circle[0]].map(({ from }) => from).join(' → ');
  const rest = circle.slice(1).map(({ path, target }) => `${path} imports ${target}`);
  return `This import closes a circle: ${names}. ${rest.join('; ')}.`;
}

export const importCircles = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    Program() {
      const path = relative(context.cwd, context.filename).split(sep).join('/');
      if (!path.includes('/')) return;
      const own = linksOf(path, context.sourceCode.text);
      const links = [...treeOf(context.cwd, path.split('/')[0]).set(path, own).values()].flat();
      for (const link of own) {
        const circle = circleThrough(link, links);
        const loc = context.sourceCode.getLocFromIndex(link.offset);
        if (circle) context.report({ loc, message: describe(circle) });
      }
    },
  }),
};
