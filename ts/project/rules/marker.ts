import type { ExportSpecifier, Node } from '@babel/types';
import MagicString from 'magic-string';
import { BODY_MARK, MARKS_KEY } from '../../simulation/runner/rule-marks.js';
import { descendantsOf, nameOf, rangeOf, withoutTypes } from '../syntax.js';
import { Digests } from './digests.js';
import type { Site } from './sites.js';
import type { SourceFile } from './source-file.js';
import { isCode, type SourceGraph, type Value } from './source-graph.js';

/** The role of `setup`, and of each element of a list. */
const ONE_RULE = 'setup';
const PURE = '/* @__PURE__ */';
const MARK = '$retickMark';
const MARK_EACH = '$retickMarkEach';

/** Written into the file, which then needs no import. `digests` is one for each element, or one for them all. */
const HELPERS = `
function ${MARK}(rule, digest) {
  const marks = (globalThis[Symbol.for('${MARKS_KEY}')] ??= new WeakMap());
  if (typeof rule === 'function') marks.set(rule, new Set(marks.get(rule)).add(digest));
  return rule;
}
function ${MARK_EACH}(list, digests) {
  if (!Array.isArray(list)) return list;
  if (typeof digests === 'string') list.forEach((rule, index) => ${MARK}(rule, digests + index));
  else if (list.length === digests.length) list.forEach((rule, index) => ${MARK}(rule, digests[index]));
  return list;
}
`;

/** Whether the code that makes a value is in sight. That of a parameter, say, is marked where it is made. */
function isInSight(value: Value): boolean {
  if (!isCode(value)) return typeof value === 'object' && 'whole' in value;
  const { node } = value;
  const maker = node.type === 'VariableDeclarator' && node.init ? withoutTypes(node.init) : node;
  return /^(Class|Function|ArrowFunction|ObjectMethod|Call|Array|Conditional)/.test(maker.type);
}

/** The alternatives of `a ? b : c`, `a && b` and `a ?? b`. */
function branchesOf(node: Node): Node[] | undefined {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate];
  if (node.type !== 'LogicalExpression') return undefined;
  return node.operator === '&&' ? [node.right] : [node.left, node.right];
}

/**
 * Edits one file so that, as it runs, each rule is marked with the digest of its code. A digest depends on the
 * rule alone and not on the list, so that the page and the referee may put their lists together in different ways.
 * Nothing that is added keeps a rule in a bundle that would have dropped it.
 */
export class Marker {
  private readonly text: MagicString;
  private readonly digests: Digests;
  private readonly visited = new Set<Node>();
  private usesHelpers = false;

  constructor(
    private readonly file: SourceFile,
    private readonly graph: SourceGraph,
  ) {
    this.text = new MagicString(file.code);
    this.digests = new Digests(graph);
  }

  async edit(sites: readonly Site[]): Promise<MagicString> {
    for (const { name, node } of sites) {
      if (node.type === 'ExportSpecifier') await this.markExport(name, node);
      else if (node.type === 'ObjectProperty') {
        if (node.shorthand) this.text.appendLeft(rangeOf(node)[0], `${name}: `);
        await this.markExpression(node.value, name);
      } else await this.markDeclaration(node, name);
    }
    return this.usesHelpers ? this.text.append(HELPERS) : this.text;
  }

  /** `role` is the name of a list, or `ONE_RULE`. */
  private async markExpression(expression: Node, role: string): Promise<void> {
    const node = withoutTypes(expression);
    if (this.visited.has(node)) return;
    this.visited.add(node);
    const branches = branchesOf(node);
    if (branches) {
      for (const branch of branches) await this.markExpression(branch, role);
    } else if (node.type === 'ArrayExpression') {
      for (const element of node.elements) {
        if (element?.type === 'SpreadElement') await this.markExpression(element.argument, role);
        else if (element) await this.markExpression(element, ONE_RULE);
      }
    } else {
      const value = await this.graph.follow(this.file, node);
      const isNear = isCode(value) && value.file === this.file && !value.binding && value.node !== node;
      if (isNear && role !== ONE_RULE) return this.markExpression(value.node, role);
      const [start, end] = rangeOf(node);
      const call = await this.callThatMarks(value, role);
      if (call) this.text.appendRight(start, `${PURE} ${call.before}`).prependLeft(end, call.after);
    }
  }

  private async markDeclaration(node: Node, role: string): Promise<void> {
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init) {
      if (this.file.scopes.bindingOf(node.id)?.changes.size === 0)
        return this.markExpression(node.init, role);
      // It is whole only at the end of the file, and the statements that change it keep it in any bundle.
      const call = await this.callThatMarks(await this.graph.follow(this.file, node.id), role);
      if (call) this.text.append(`\n;${call.before}${node.id.name}${call.after};`);
    } else if (
      node.type === 'FunctionDeclaration' ||
      (node.type === 'ObjectMethod' && node.kind === 'method')
    ) {
      // These cannot be wrapped in a call, so the mark goes where `toString` shows it.
      const value = await this.graph.follow(
        this.file,
        (node.type === 'FunctionDeclaration' && node.id) || node,
      );
      this.text.appendLeft(
        rangeOf(node.body)[0] + 1,
        `globalThis.${BODY_MARK}${await this.digests.of(value)}?.();`,
      );
    }
  }

  private async markExport(name: string, specifier: ExportSpecifier): Promise<void> {
    const origin = this.file.exports.get(name);
    const declaration =
      origin && 'type' in origin ? this.file.scopes.bindingOf(origin)?.declaration : undefined;
    const imported =
      origin && 'specifier' in origin ? origin : declaration && this.file.importOf(declaration);
    if (!imported) return declaration && this.markDeclaration(declaration, name);
    if (imported.name === name) return;

    // Its own file knows it by another name, and so has not marked it.
    const call = await this.callThatMarks(await this.graph.follow(this.file, imported), name);
    if (!call) return;
    this.text.appendLeft(rangeOf(specifier.exported)[1], '$unmarked').append(`
import { ${JSON.stringify(imported.name)} as ${name}$source } from ${JSON.stringify(imported.specifier)};
const ${name}$marked = ${PURE} ${call.before}${name}$source${call.after};
export { ${name}$marked as ${name} };`);
  }

  /** The text to put round an expression that has this value. The call gives the value back. */
  private async callThatMarks(
    value: Value,
    role: string,
  ): Promise<{ before: string; after: string } | undefined> {
    if (!isInSight(value)) return undefined;
    const digests = role === ONE_RULE ? await this.digests.of(value) : await this.digestsOfList(value, role);
    if (digests === undefined) return undefined;
    this.usesHelpers = true;
    return { before: `${role === ONE_RULE ? MARK : MARK_EACH}((`, after: `), ${JSON.stringify(digests)})` };
  }

  private async digestsOfList(list: Value, name: string): Promise<string[] | string | undefined> {
    const digests = await this.digestsOfElements(list, new Set());
    if (digests || !isCode(list)) return digests;
    // A copy, such as `game.systems.slice()`, holds rules that have their marks already.
    const isComputed = list.binding ?? (list.node.type === 'CallExpression' && !mentions(list.node, name));
    return isComputed ? this.digests.of(list) : undefined;
  }

  /** Undefined unless the source spells out the whole list. */
  private async digestsOfElements(list: Value, outer: ReadonlySet<Node>): Promise<string[] | undefined> {
    if (!isCode(list) || list.node.type !== 'ArrayExpression' || outer.has(list.node)) return undefined;
    const digests: string[] = [];
    for (const element of list.node.elements) {
      if (!element) return undefined;
      const isSpread = element.type === 'SpreadElement';
      const value = await this.graph.follow(list.file, isSpread ? element.argument : element);
      const isOne = !isSpread && isInSight(value) && !(isCode(value) && branchesOf(value.node));
      const more = isSpread
        ? await this.digestsOfElements(value, new Set(outer).add(list.node))
        : isOne && [await this.digests.of(value)];
      if (!more) return undefined;
      digests.push(...more);
    }
    return digests;
  }
}

function mentions(node: Node, name: string): boolean {
  return [...descendantsOf(node).keys()].some((child) => nameOf(child) === name);
}
