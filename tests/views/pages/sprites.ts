import { autoDetectRenderer, Container, Sprite, Texture } from 'pixi.js';
import { ECSRunner } from 'retick';
import { EntityViews } from 'retick/pixi';
import { game, Verb } from '../fixture/game.js';
import { Dot, Dots } from '../fixture/gen/core.js';
import { ScriptedProvider } from '../fixture/scripted-provider.js';

export interface Frame {
  sprites: number;
  /** The columns of the picture that are lit. */
  lit: number[];
}

/** Draws a dot before a despawn at tick 10, after it, and after a rollback has undone it. */
async function undoDespawn(): Promise<Frame[]> {
  const renderer = await autoDetectRenderer({ width: 32, height: 1, preference: 'webgl' });
  const script = new ScriptedProvider();
  const runner = await ECSRunner.create({ ...game, inputProvider: script });
  const stage = new Container();
  const { x, y } = runner.get(Dot).unsafe;
  const views = new EntityViews(runner, {
    filter: runner.get(Dots),
    parent: stage,
    create: () => new Sprite(Texture.WHITE),
    pose: { x, y },
  });
  const draw = (ticks: number): Frame => {
    runner.step(ticks);
    runner.Simulation.interpolationFactor = 1;
    views.update(16);
    const { pixels } = renderer.extract.pixels({ target: stage, frame: renderer.screen });
    return {
      sprites: stage.children.length,
      lit: [...Array(32).keys()].filter((column) => pixels[4 * column] > 0),
    };
  };

  runner.start();
  script.order(1, Verb.Spawn, 1, 1);
  script.order(1, Verb.Speed, 1, 1);
  const removal = script.order(10, Verb.Remove, 1);
  const frames = [draw(9), draw(2)];
  runner.Simulation.removeInput(removal);
  return [...frames, draw(1)];
}

declare global {
  interface Window {
    undoDespawn: typeof undoDespawn;
  }
}
window.undoDespawn = undoDespawn;
