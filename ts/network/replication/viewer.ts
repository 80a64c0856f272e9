import { RetickError } from '../../../bindings/errors.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';

export function checkViewer({ config }: ECSRunner, slot: number): number {
  if (Number.isInteger(slot) && slot >= -1 && slot < config.maxPlayers) return slot;
  throw new RetickError(
    'BadValue',
    `A slot is from 0 to ${config.maxPlayers - 1}, or -1 for none, not ${slot}.`,
  );
}
