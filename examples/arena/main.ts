import { ECSRunner, type DrainInputs } from 'retick';
import { RelayInputProvider, type RelayConnection } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as components from './game/gen/core.js';
import * as game from './game/index.js';
import { connect, leaveOnLinks, showRoomInAddress } from './ui/address.js';
import { followChat } from './ui/chat.js';
import { createControls } from './ui/controls.js';
import { Curtain } from './ui/curtain.js';
import { byId } from './ui/dom.js';
import { followFeed } from './ui/feed.js';
import { Hud } from './ui/hud.js';
import { Lobby } from './ui/lobby.js';
import { bindPageKeys, Menu, showMenu } from './ui/menu.js';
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

/** Plays one match from its lobby to its results, and gives the connection to the rematch. */
async function play(
  connection: RelayConnection,
  stage: Stage,
  drainInputs: DrainInputs,
): Promise<RelayConnection> {
  const provider = new RelayInputProvider(connection);
  curtain.follow(connection);
  leaveOnLinks(connection);
  followChat(connection, () => showMenu(false));
  const runner = await ECSRunner.create({
    ...game,
    inputProvider: provider,
    drainInputs,
    onError: ({ error }) => curtain.fail(error),
    // A repair starts a stopped runner again.
    onStateLoaded: () => curtain.recover(),
  });
  window.arena = { runner, connection, provider, components };
  showRoomInAddress(connection.room);

  let thawMs = 0;
  const hud = new Hud(runner);
  const status = new Status(runner, connection, provider);
  const lobby = new Lobby(runner, connection);
  const panel = new DebugPanel(runner);
  const menu = new Menu(connection, {
    freeze: () => (thawMs = performance.now() + FREEZE_MS),
    debug: () => (panel.open = !panel.open),
  });
  stage.show(runner);
  followFeed(runner);
  lobby.update(performance.now());
  curtain.noteGameLoaded();
  runner.start();

  let lastFrameMs = performance.now();
  let frame = requestAnimationFrame(function drawFrame(nowMs) {
    frame = requestAnimationFrame(drawFrame);
    menu.update();
    if (nowMs < thawMs) return status.show('frozen');
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    stage.draw(elapsedMs);
    hud.update();
    status.update(elapsedMs);
    lobby.update(nowMs);
  });
  try {
    return await lobby.rematch;
  } finally {
    cancelAnimationFrame(frame);
    panel.dispose();
    runner.dispose();
  }
}

async function playForEver(): Promise<never> {
  const stage = await Stage.create(byId('canvas'));
  const drainInputs = createControls(stage);
  stage.draw(0);
  bindPageKeys(stage.sound);
  let connection = connect();
  for (;;) {
    connection = await play(connection, stage, drainInputs);
    // Whoever has asked for a rematch is ready for it.
    connection.setReady();
  }
}

playForEver().catch((error: unknown) => curtain.fail(error));
