import type { Schema } from '../../schema/model.js';
import { NAVIGATION_STAMP } from '../../wasm/abi.generated.js';
import { base64 } from '../../wasm/navigation.embedded.js';
import { Extension } from '../extension.js';

/** Enough for three navigation grids with their default fields. It is address space until it is used. */
const SCRATCH_BYTES_PER_CELL = 384;
const MAX_SCRATCH_BYTES = 384 * 2 ** 20;

function scratchFor({ grids = [] }: Schema): number {
  const cells = grids
    .filter(({ fields }) => fields.some(({ type }) => type === 'uint8'))
    .reduce((sum, { width, height }) => sum + width * height, 0);
  return Math.min(cells * SCRATCH_BYTES_PER_CELL, MAX_SCRATCH_BYTES);
}

export const NAVIGATION = new Extension(base64, NAVIGATION_STAMP, scratchFor);
