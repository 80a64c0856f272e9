import { RetickError } from '../../../bindings/errors.js';
import { GridLayer } from '../world/grid-layer.js';

export function checkCostLayer(costs: GridLayer): void {
  if (costs instanceof GridLayer && costs.core.type === 'uint8') return;
  const given = costs instanceof GridLayer ? `, not a ${costs.core.type} one` : '';
  throw new RetickError('BadValue', `costs must be a uint8 layer of a grid, such as terrain.cost${given}.`);
}
