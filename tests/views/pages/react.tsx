import { Component, StrictMode, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { LocalInputProvider, type ECSRunner, type MatchStart } from 'retick';
import {
  RunnerProvider,
  useFrame,
  useGameState,
  useRunner,
  useSignal,
  useVirtualJoystick,
  VirtualJoystickProvider,
} from 'retick/react';
import { game, Verb } from '../fixture/game.js';
import { Born, Dot, Dots, Order } from '../fixture/gen/core.js';

const mode = location.search.slice(1);
const root = createRoot(document.body.appendChild(document.createElement('main')), {
  onCaughtError: () => undefined,
});
const probe = {
  opened: 0,
  closed: 0,
  frames: 0,
  renders: 0,
  born: [] as string[],
  stickX: 0,
  isMended: false,
  runner: undefined as ECSRunner | undefined,
  finishOpening: (): void => undefined,
  unmount: (): void => root.unmount(),
};

declare global {
  interface Window {
    probe: typeof probe;
  }
}
window.probe = probe;

class CountedProvider extends LocalInputProvider {
  override async open(...match: Parameters<LocalInputProvider['open']>): Promise<MatchStart> {
    probe.opened++;
    if (mode === 'slow') await new Promise<void>((resolve) => (probe.finishOpening = resolve));
    if (mode === 'refused') throw new Error('The room is full');
    return super.open(...match);
  }

  override close(): void {
    probe.closed++;
    super.close();
  }
}

class BrokenSystem {
  update(tick: number): void {
    if (tick === 3 && !probe.isMended) throw new Error('The system broke');
  }
}

function Names(): ReactNode {
  const names = useGameState((runner) =>
    [...runner.get(Dots)].map((dot) => ({ name: runner.get(Dot).unsafe.name[dot] })),
  );
  probe.runner = useRunner();
  probe.renders++;
  useFrame(() => probe.frames++);
  useSignal(Born, {
    onPredicted: ({ data }) => probe.born.push(`predicted ${data.name}`),
    onVerified: ({ data }) => probe.born.push(`verified ${data.name}`),
  });
  return <p id="names">{names.map(({ name }) => name).join()}</p>;
}

/** Selects a column, which the engine changes in place. */
function Column(): ReactNode {
  const column = useGameState((runner) => runner.get(Dot).unsafe.name);
  return <p id="column">{column.subarray(0, 2).join()}</p>;
}

/** One element for every render of `Game`, so that only a change of the state renders it again. */
const column = <Column />;
const spawned = new Set<number>();

function Game(): ReactNode {
  const joystick = useVirtualJoystick();
  const [name, setName] = useState(1);
  return (
    <RunnerProvider
      game={mode === 'broken' ? { ...game, systems: [BrokenSystem] } : { ...game }}
      createInputProvider={() => new CountedProvider()}
      fallback={<p id="loading">Loading</p>}
      renderError={mode === 'broken' ? (error) => <p id="failure">{String(error)}</p> : undefined}
      drainInputs={(_tick, addRPC) => {
        probe.stickX = joystick.current.x;
        if (!spawned.has(name)) addRPC(Order, { verb: Verb.Spawn, name });
        spawned.add(name);
      }}
    >
      <button onClick={() => setName(name + 1)}>Next</button>
      <Names />
      {column}
    </RunnerProvider>
  );
}

class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? <p id="caught">{this.state.error.message}</p> : this.props.children;
  }
}

root.render(
  <StrictMode>
    <Boundary>
      <VirtualJoystickProvider style={{ height: '100vh' }}>
        {mode === 'orphan' ? <Names /> : <Game />}
      </VirtualJoystickProvider>
    </Boundary>
  </StrictMode>,
);
