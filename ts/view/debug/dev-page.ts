// The development server's script on each of the game's pages.
import { strFromU8 } from 'fflate';
import type { RelayConnection } from '../../network/client/index.js';
import {
  HOLD_EVENT,
  MISTAKE_EVENT,
  type PageMistake,
  type PageState,
  STATES_EVENT,
} from '../../network/protocol/dev-messages.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import { DEV_HOOK_KEY, type DevHook } from '../../simulation/runner/dev-hook.js';
import type { AbstractInputProvider } from '../../simulation/runner/input-provider.js';

/** Vite's `import.meta.hot`. */
interface Hot {
  on(event: string, listener: (data: never) => void): void;
  send(event: string, data: unknown): void;
}

/** A loop that throws on every frame may never say the same thing twice. */
const MAX_MISTAKES = 10;
const STACK_FRAMES = 40;
/** Vite's socket takes 100 MiB in a message. */
const MAX_STATE_BYTES = 32 * 2 ** 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function startDevPage(hot: Hot): void {
  const mistakes = new Mistakes(hot);
  const matches = new Map<RelayConnection, Simulation | undefined>();
  const follow = (provider: AbstractInputProvider, simulation?: Simulation): void => {
    for (const connection of matches.keys()) if (connection.state === 'closed') matches.delete(connection);
    const { connection } = provider as { connection?: RelayConnection };
    const isReplica = !('hashes' in provider);
    if (connection) matches.set(connection, isReplica ? undefined : simulation);
  };
  const hook: DevHook = {
    onOpening: follow,
    onBuilt(provider, simulation) {
      follow(provider, simulation);
      simulation.onError.subscribe(({ system, tick, error }) =>
        mistakes.add(error, { lead: `${system} failed on tick ${tick}: ` }),
      );
    },
  };
  Reflect.set(globalThis, Symbol.for(DEV_HOOK_KEY), hook);

  // A hidden tab runs no frames and casts no votes, but it answers this.
  hot.on(STATES_EVENT, () => hot.send(STATES_EVENT, [...matches].flatMap(stateOf)));
  hot.on(HOLD_EVENT, () => {
    for (const connection of matches.keys()) connection.simulateDisconnect(LONGEST_TIMER_MS);
  });
}

function stateOf([connection, simulation]: [RelayConnection, Simulation | undefined]): PageState[] {
  const matchId = connection.session.welcome?.matchId;
  if (!simulation || matchId === undefined || connection.state === 'closed') return [];
  const state = simulation.exportState();
  if (state.length > MAX_STATE_BYTES) return [];
  return [{ matchId, tick: simulation.verifiedTick, base64: btoa(strFromU8(state, true)) }];
}

/** Sends what the page throws to the server, which knows where in the source that was. */
class Mistakes {
  private readonly seen = new Set<string>();
  private readonly unsent = new Map<string, PageMistake>();

  constructor(private readonly hot: Hot) {
    // The game's own line may lie under many of a library's.
    Error.stackTraceLimit = Math.max(STACK_FRAMES, Error.stackTraceLimit || 0);
    addEventListener('error', ({ error, filename, lineno, colno }) => {
      // A missing export has a place, but no stack.
      if (error != null) this.add(error, { place: `${filename}:${lineno}:${colno}` });
    });
    addEventListener('unhandledrejection', ({ reason }) => this.add(reason));
    // Vite keeps the old code if a module throws as it is swapped in, and tells only the console.
    const log = console.error;
    console.error = (...values: unknown[]) => {
      const isFailedSwap = values[0] === '[vite]' && values[1] instanceof Error;
      if (isFailedSwap && !(values[1] as Error).message.includes('Failed to reload')) this.add(values[1]);
      log(...values);
    };
    // Swapping a module in would not start a stopped game again.
    hot.on('vite:beforeUpdate', () => {
      if (this.seen.size > 0) location.reload();
    });
  }

  add(error: unknown, { lead = '', place = '' } = {}): void {
    const thrown = error instanceof Error ? error : undefined;
    // A full room or a lost relay is no mistake in the code.
    if (thrown?.name === 'ConnectionError') return;
    const origin = thrown?.cause instanceof Error ? thrown.cause : thrown;
    const key = origin?.stack ?? String(error);
    const addsSystem = lead !== '' && this.unsent.has(key);
    if ((this.seen.has(key) && !addsSystem) || this.seen.size >= MAX_MISTAKES) return;
    this.seen.add(key);
    this.unsent.set(key, { message: lead + String(error), stack: `${origin?.stack ?? ''}\n${place}` });
    queueMicrotask(() => this.send());
  }

  private send(): void {
    for (const mistake of this.unsent.values()) {
      this.hot.send(MISTAKE_EVENT, mistake);
      frameElement?.dispatchEvent(new CustomEvent(MISTAKE_EVENT, { detail: mistake }));
    }
    this.unsent.clear();
  }
}
