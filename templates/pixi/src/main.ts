import { TouchJoystick } from 'retick/pixi';
import { connect } from './connect.js';
import { Dash } from './game/gen/core.js';
import { byId, play } from './play.js';
import { sendControls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';

const thumb = new TouchJoystick(byId('scene'));
const scoreboard = new Scoreboard(byId('scores'));

play(connect(), {
  drainInputs: (_tick, addRPC) => sendControls(addRPC, thumb),
  createView: createScene,
  onStart(runner) {
    byId('dash').onpointerdown = () => runner.addRPC(Dash, {});
  },
  onFrame: (runner) => scoreboard.show(standingsOf(runner)),
});
