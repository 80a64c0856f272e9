import { createContext, createElement, useContext, useEffect, useState, type ReactNode } from 'react';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { ECSRunner, type AbstractInputProvider, type DrainInputs, type GameModule } from '../../index.js';
import { RunningGame } from './running-game.js';
import { useLatest } from './use-latest.js';

export interface RunnerProviderProps {
  /** Read once, on mount. Change the provider's `key` to start another match. */
  readonly game: GameModule;
  /** Called once for each runner, which closes what it returns. Without it the game is local. */
  readonly createInputProvider?: () => AbstractInputProvider;
  /** May change on any render; the newest is called. */
  readonly drainInputs?: DrainInputs;
  /** Turns on the runner's checks that are too slow for a release. Read on mount. */
  readonly development?: boolean;
  /** Shown until the runner is ready. */
  readonly fallback?: ReactNode;
  /** Shown if the game cannot start or go on, until a repair. Without it the error goes to the nearest error boundary. */
  readonly renderError?: (error: unknown) => ReactNode;
  readonly children?: ReactNode;
}

const PROP_KEYS: KeysOf<RunnerProviderProps> = {
  game: true,
  createInputProvider: true,
  drainInputs: true,
  development: true,
  fallback: true,
  renderError: true,
  children: true,
};

const GameContext = /* @__PURE__ */ createContext<RunningGame | undefined>(undefined);

export function useRunningGame(): RunningGame {
  const game = useContext(GameContext);
  if (!game) throw new RetickError('BadDependency', 'This hook needs a <RunnerProvider> above it');
  return game;
}

/** Owns one runner: creates it, updates it on every animation frame, and disposes of it on unmount. */
export function RunnerProvider(props: RunnerProviderProps): ReactNode {
  checkOptionKeys('<RunnerProvider>', props, PROP_KEYS);
  if (!(props.game as GameModule | undefined)) {
    throw new RetickError('BadValue', "<RunnerProvider> needs the game's module: game={{ schema, systems }}");
  }
  const latest = useLatest(props);
  const [outcome, setOutcome] = useState<{ game: RunningGame } | { error: unknown }>();

  useEffect(() => {
    let game: RunningGame | undefined;
    let inputProvider: AbstractInputProvider | undefined;
    let isMounted = true;
    const fail = (error: unknown): void => void (isMounted && setOutcome({ error }));
    const open = async (): Promise<void> => {
      // StrictMode unmounts its trial effect at once. Waiting for that keeps it from taking a slot in the room.
      await Promise.resolve();
      if (!isMounted) return;
      inputProvider = latest.current.createInputProvider?.();
      const runner = await ECSRunner.create({
        ...latest.current.game,
        inputProvider,
        development: latest.current.development,
        drainInputs: (tick, addRPC) => latest.current.drainInputs?.(tick, addRPC),
      });
      if (!isMounted) return runner.dispose();
      const show = (): void => setOutcome(game && { game });
      game = new RunningGame(runner, fail, show);
      show();
    };
    open().catch(fail);
    return () => {
      isMounted = false;
      // A runner that is still connecting, or waiting in a queue, is stopped through its provider.
      if (game) game.dispose();
      else inputProvider?.close();
      setOutcome(undefined);
    };
  }, [latest]);

  // Runs after the children's effects, so their subscriptions hear the first tick.
  useEffect(() => {
    if (outcome && 'game' in outcome) outcome.game.start();
  }, [outcome]);

  if (!outcome) return props.fallback;
  if ('game' in outcome) return createElement(GameContext.Provider, { value: outcome.game }, props.children);
  if (props.renderError) return props.renderError(outcome.error);
  throw outcome.error;
}
