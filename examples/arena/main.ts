import { ECSRunner, type DrainInputs } from 'retick';
import { RelayInputProvider, type RelayConnection } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as components from './game/gen/core.js';
import * as game from './game/index.js';
import { connect, experiment, leaveOnLinks, showRoomInAddress } from './ui/address.js';
import { followChat } from './ui/chat.js';
import { createControls } from './ui/controls.js';
import { Curtain } from './ui/curtain.js';
import { forceDesync } from './ui/desync.js';
import { byId } from './ui/dom.js';
import { announce, followFeed } from './ui/feed.js';
import { addGuest, GUEST_LATENCY_MS } from './ui/guest.js';
import { Hud } from './ui/hud.js';
import { Lobby } from './ui/lobby.js';
import { bindPageKeys, Menu, showMenu } from './ui/menu.js';
import { isReplaying, viewReplay } from './ui/replay-view.js';
import { Status } from './ui/status.js';
import { tryOut } from './ui/tour.js';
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
/** Only the first match has it. */
const tour = [experiment];

function inviteGuest(room: string): void {
  announce(`A second client is joining, with ${GUEST_LATENCY_MS} ms of lag`);
  addGuest(room).catch((error: Error) => announce(error.message));
}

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
  const showMatch = (): void => {
    stage.show(runner);
    hud.redraw();
  };
  const panel = new DebugPanel(runner, { replayView: (replay) => viewReplay(replay, stage, showMatch) });
  const menu = new Menu(connection, {
    freeze: () => (thawMs = performance.now() + FREEZE_MS),
    guest: () => inviteGuest(connection.room),
    desync: () => forceDesync(runner, provider),
    replay: () => panel.watchReplay(),
    debug: () => (panel.open = !panel.open),
  });
  showMatch();
  followFeed(runner);
  tryOut(tour.pop() ?? '', runner);
  lobby.update(performance.now());
  curtain.noteGameLoaded();
  runner.start();

  let lastFrameMs = performance.now();
  let frame = requestAnimationFrame(function drawFrame(nowMs) {
    frame = requestAnimationFrame(drawFrame);
    // As for a hidden tab, the match goes on and a bot takes the seat.
    if (isReplaying()) return;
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
  let connection = connect(experiment === 'spectate' ? await addGuest() : undefined);
  for (;;) {
    connection = await play(connection, stage, drainInputs);
    // Whoever has asked for a rematch is ready for it.
    connection.setReady();
  }
}

playForEver().catch((error: unknown) => curtain.fail(error));
