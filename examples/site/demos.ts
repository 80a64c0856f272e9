import type { RelayOptions } from 'retick/server';

/**
 * A folder of `examples/` with an `index.html`, a `main.ts`, a `server.ts` that exports `relayOptions`, and perhaps
 * a `style.css` and a `preview.jpg`. Its page and its relay are both at `/<folder>/`.
 */
export interface Demo {
  readonly folder: string;
  readonly title: string;
  readonly pitch: string;
  /** Goes over the demo's own. */
  readonly relayOptions?: Partial<RelayOptions>;
}

// prettier-ignore
export const DEMOS: readonly Demo[] = [
  { folder: 'arena', title: 'Arena', pitch: 'A twin-stick shooter for eight, with a lobby, bots, spectators and replays.' },
  { folder: 'playground', title: 'Playground', pitch: 'Rigid-body physics that rolls back. Drag, stack and knock things over together.' },
  { folder: 'swarm', title: 'Swarm', pitch: '50,000 networked drones, run by systems in C and drawn from GPU buffers.' },
  { folder: 'fog', title: 'Fog', pitch: 'A maze in the dark. A referee runs it, and sends each page only what it can see.' },
];
