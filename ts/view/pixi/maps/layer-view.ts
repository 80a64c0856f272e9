import type { Box } from '../../../simulation/maps/model.js';

/** Draws one layer into a container that it was given. */
export interface LayerView {
  /** `area` is what the screen shows of the layer, in the map's pixels. */
  update(area: Box): void;
  /** Frees what destroying the container would not. */
  dispose?(): void;
}
