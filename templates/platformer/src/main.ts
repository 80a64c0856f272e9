import { RelayInputProvider } from 'retick/client';
import { connect } from './connect.js';
import { byId, play } from './play.js';
import { showBanner } from './view/banner.js';
import { sendControls } from './view/controls.js';
import { savedName, showLobby } from './view/lobby.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';

const scoreboard = new Scoreboard(byId('scores'));

play(connect(savedName()), {
  drainInputs: (_tick, addRPC) => sendControls(addRPC),
  createView: createScene,
  onStart({ InputProviderInstance: provider }) {
    if (provider instanceof RelayInputProvider) showLobby(provider.connection);
  },
  onFrame(runner) {
    const standings = standingsOf(runner);
    scoreboard.show(standings);
    showBanner(byId('banner'), runner, standings);
  },
});
