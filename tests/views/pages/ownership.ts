import { Container, Graphics, GraphicsContext, Sprite, Texture } from 'pixi.js';
import { ECSRunner, EntitiesManager, Prefab } from 'retick';
import { EntityViews } from 'retick/pixi';
import { game } from '../fixture/game.js';
import { Dot, Dots } from '../fixture/gen/core.js';

/** Shows `count` entities with Pixi's own classes, and takes the views away again. */
async function showAndHide(count: number, create: () => Container): Promise<void> {
  const runner = await ECSRunner.create({
    ...game,
    config: { maxEntities: 1024 },
    setup(world) {
      for (let i = 0; i < count; i++) world.get(EntitiesManager).createEntity(Prefab.create().with(Dot));
    },
  });
  const views = new EntityViews(runner, { filter: runner.get(Dots), parent: new Container(), create });
  views.update(16);
  views.dispose();
}

const disc = (): Graphics => new Graphics().circle(0, 0, 1).fill('red');

/** How many of 1,001 contexts that only their own view draws are freed with it. */
async function countFreed(): Promise<number> {
  const contexts: GraphicsContext[] = [];
  const noted = (): Graphics => {
    const graphics = disc();
    contexts.push(graphics.context);
    return graphics;
  };
  await showAndHide(1000, noted);
  await showAndHide(1, () => {
    const lender = noted();
    const inner = new Container({ children: [lender, new Graphics(lender.context)] });
    return new Container({ children: [inner] });
  });
  return contexts.filter(({ destroyed }) => destroyed).length;
}

async function countAfterSharing(): Promise<{ partsLeft: number; sharedLost: number }> {
  const given = new GraphicsContext().circle(0, 0, 1).fill('red');
  const texture = new Texture();
  const outsiders: Graphics[] = [];
  const parts: Container[] = [];
  await showAndHide(2, () => {
    const [lender, cloned, swapped] = [disc(), disc(), disc()];
    outsiders.push(new Graphics(lender.context), cloned.clone());
    swapped.context = given;
    const textured = new Graphics().rect(0, 0, 1, 1).fill({ texture });
    const children = [lender, cloned, swapped, textured, new Graphics(given), new Sprite(texture)];
    parts.push(...children);
    return new Container({ children });
  });
  const shared = [given, texture, ...outsiders.map(({ context }) => context)];
  return {
    partsLeft: parts.filter(({ destroyed }) => !destroyed).length,
    sharedLost: shared.filter(({ destroyed }) => destroyed).length,
  };
}

declare global {
  interface Window {
    countFreed: typeof countFreed;
    countAfterSharing: typeof countAfterSharing;
  }
}
Object.assign(window, { countFreed, countAfterSharing });
