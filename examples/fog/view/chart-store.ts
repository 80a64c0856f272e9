import type { Chart } from './chart.js';
import type { Box } from './lantern.js';

const KEY = 'retick-fog-chart';

interface Stored {
  readonly seat: string;
  readonly walls: readonly Box[];
  /** A PNG, in base64. */
  readonly ground: string;
}

/** Keeps a chart in the tab's storage, where a reload finds it, as it finds the seat. */
export class ChartStore {
  private readonly listening = new AbortController();

  /** `seat` tells this player, in this match, from any other that the tab has been. */
  constructor(
    private readonly chart: Chart,
    private readonly seat: string,
  ) {
    const { signal } = this.listening;
    // Without storage, or with something else in it, the player only has to explore again.
    void this.load()
      .catch(console.warn)
      .then(() => {
        addEventListener('pagehide', () => this.save(), { signal });
        // A phone may discard a hidden page with no further notice.
        document.addEventListener('visibilitychange', () => document.hidden && this.save(), { signal });
      });
  }

  /** The next match has another maze. */
  discard(): void {
    this.listening.abort();
    withStorage((storage) => storage.removeItem(KEY));
  }

  private async load(): Promise<void> {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Stored | null;
    if (stored?.seat !== this.seat) return;
    const png = Uint8Array.from(atob(stored.ground), (character) => character.charCodeAt(0));
    this.chart.merge(stored.walls, await createImageBitmap(new Blob([png])));
  }

  private save(): void {
    const { seat, chart } = this;
    const ground = chart.ground.canvas.toDataURL().split(',')[1];
    const stored: Stored = { seat, walls: [...chart.walls.values()], ground };
    withStorage((storage) => storage.setItem(KEY, JSON.stringify(stored)));
  }
}

/** A browser may refuse storage, or have no room left. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch (error) {
    console.warn(error);
  }
}
