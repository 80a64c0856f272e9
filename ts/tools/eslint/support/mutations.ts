import type * as ESTree from 'estree';
import { callOf, isWritten, keyName, memberOn, withWrappers } from './syntax.js';

const GROWING_METHODS = /^(push|unshift|pop|shift|splice)$/;
const COLLECTION_METHODS = /^(add|set|delete)$/;

/** Whether `node` is changed in a way that builds on its old value: `node.n++`, `node[i] += 1`, `node.push(…)`. */
export function accumulates(node: ESTree.Node): boolean {
  const { parent } = withWrappers(node);
  if (isWritten(node)) return parent.type !== 'AssignmentExpression' || parent.operator !== '=';
  const member = memberOn(node);
  if (!member) return false;
  return callOf(member) ? GROWING_METHODS.test(keyName(member)) : accumulates(member);
}

/** Whether `node`, a Map or a Set, gains or loses an entry. */
export function changesCollection(node: ESTree.Node): boolean {
  const member = memberOn(node);
  return member !== undefined && callOf(member) !== undefined && COLLECTION_METHODS.test(keyName(member));
}

export function createsCollection(value: ESTree.Node | null | undefined): boolean {
  return (
    value?.type === 'NewExpression' &&
    value.callee.type === 'Identifier' &&
    /^(Map|Set)$/.test(value.callee.name)
  );
}

/** Whether `node` or a part of it starts afresh: `node = 0`, `node.length = 0`, `node.clear()`, `node.fill(0)`. */
export function isReset(node: ESTree.Node): boolean {
  if (isWritten(node)) return !accumulates(node);
  const member = memberOn(node);
  if (!member) return false;
  return callOf(member) ? /^(clear|fill)$/.test(keyName(member)) : isReset(member);
}
