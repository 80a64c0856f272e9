import type { SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { declaredClass } from './declared-types.js';
import { keyName } from './syntax.js';

const NETWORK_TIMING = ['verifiedTick', 'sealedTick', 'interpolationFactor'];

/** Whether `node` reads something of the engine's that differs from client to client. */
export function isClientLocal(node: ESTree.MemberExpression, source: SourceCode): boolean {
  const name = keyName(node);
  if (name !== 'playerSlot') return NETWORK_TIMING.includes(name);
  const owner = declaredClass(node.object, source) || keyName(node.object);
  return /InputProvider(Instance)?$|^RelayConnection$/.test(owner);
}
