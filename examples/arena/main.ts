import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as components from './game/gen/core.js';
import * as game from './game/index.js';
import { QUICK_PLAY_MODE } from './game/rules.js';
import { createControls } from './ui/controls.js';
import { Curtain } from './ui/curtain.js';
import { byId } from './ui/dom.js';
import { followFeed } from './ui/feed.js';
import { Hud } from './ui/hud.js';
import { bindMenu } from './ui/menu.js';
import { Status } from './ui/status.js';
import { Stage } from './view/stage.js';

declare global {
  interface Window {
    /** For poking at from the browser's console. */
    arena: {
      runner: ECSRunner;
      connection: RelayConnection;
      provider: RelayInputProvider;
      components: typeof components;
    };
  }
}

const FREEZE_MS = 5000;

const curtain = new Curtain();

/** `?room=CODE` joins that room, `?quick` queues for a match, and a bare address opens a new room. */
function connect(): RelayConnection {
  const query = new URLSearchParams(location.search);
  const serverUrl = location.origin.replace(/^http/, 'ws');
  if (query.has('quick')) return new RelayConnection({ serverUrl, quickPlay: { mode: QUICK_PLAY_MODE } });
  return new RelayConnection({ serverUrl, room: query.get('room') || undefined });
}

async function play(): Promise<void> {
  const stage = await Stage.create(byId('canvas'));
  stage.draw(0);
  const connection = connect();
  const provider = new RelayInputProvider(connection);
  curtain.follow(connection);
  const runner = await ECSRunner.create({
    ...game,
    inputProvider: provider,
    drainInputs: createControls(stage),
    onError: ({ error }) => curtain.fail(error),
    // A repair starts a stopped runner again.
    onStateLoaded: () => curtain.recover(),
  });
  window.arena = { runner, connection, provider, components };
  // The address is now the invite link, and a refresh comes back to the same seat.
  history.replaceState(null, '', `?${new URLSearchParams({ room: connection.room })}`);

  const hud = new Hud(runner);
  const status = new Status(runner, connection, provider);
  let lastFrameMs = performance.now();
  let thawMs = 0;
  const drawFrame = (nowMs: number): void => {
    requestAnimationFrame(drawFrame);
    if (nowMs < thawMs) return status.show('frozen');
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    stage.draw(elapsedMs);
    hud.update();
    status.update(elapsedMs);
  };

  stage.show(runner);
  followFeed(runner);
  new DebugPanel(runner);
  bindMenu(connection, stage.sound, () => (thawMs = performance.now() + FREEZE_MS));
  curtain.noteGameLoaded();
  runner.start();
  requestAnimationFrame(drawFrame);
}

play().catch((error: unknown) => curtain.fail(error));
