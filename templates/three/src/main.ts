import { connect } from './connect.js';
import { byId, play } from './play.js';
import { Controls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';

const controls = new Controls(byId);
const scoreboard = new Scoreboard(byId('scores'));

play(connect(), {
  drainInputs: (_tick, addRPC) => controls.send(addRPC),
  createView: (parent, runner) => createScene(parent, runner, controls),
  beforeTicks: (elapsedMs) => controls.look(elapsedMs),
  onFrame: (runner) => scoreboard.show(standingsOf(runner)),
});
