import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import type { Frame, Page } from 'playwright-core';
import { until } from '../relay/support/sockets.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { agreedMatch, openDevPlayer } from './dev-match.js';
import { newProject, startDevServer } from './dev-server.js';
import { browser, newPage } from './slow-pages.js';

const SCHEMA = 'src/game/ecs.yaml';
const MOVE = 'src/game/systems/move.ts';
const SCENE = 'src/view/scene.ts';
const RELAY = 'src/relay.ts';
const HUD = 'src/view/hud.tsx';

interface Mistake {
  readonly name: string;
  readonly only?: string;
  readonly edit: [file: string, from: string, to: string];
  /** The file that must be named, and some text of the line. By default the edited ones. */
  readonly at?: [file: string, text: string];
  readonly says: RegExp;
}

const MISTAKES: Mistake[] = [
  {
    name: 'an input that was renamed in the schema',
    edit: [SCHEMA, '  Dash:', '  Boost:'],
    at: [MOVE, 'import { Dash'],
    says: /No matching export .*"Dash"/,
  },
  {
    name: 'a name that the view imports, and that does not exist',
    edit: [SCENE, "{ colorOf } from './players.js';", "{ colroOf } from './players.js'; void colroOf;"],
    says: /No matching export .*"colroOf". Did you mean to import "colorOf"/,
  },
  {
    name: 'a name that the engine does not export',
    only: 'pixi',
    edit: [
      SCENE,
      "playOnSignal } from 'retick/pixi';",
      "playOnSignal, Vues } from 'retick/pixi'; void Vues;",
    ],
    says: /does not provide an export named 'Vues'/,
  },
  {
    name: 'a misspelt field in a system',
    edit: [MOVE, 'x[puck] += velocityX[puck]', 'this.position.unsafe.ex[puck] = 1'],
    says: /MoveSystem failed on tick \d+: TypeError: Cannot set properties of undefined/,
  },
  {
    name: 'a misspelt method in the view',
    edit: [SCENE, 'pucks.update(elapsedMs)', 'pucks.updat(elapsedMs)'],
    says: /pucks.updat is not a function/,
  },
  {
    name: 'a component that throws as it renders',
    only: 'react',
    edit: [HUD, 'standings.map(', 'standings.mapp('],
    says: /standings.mapp is not a function/,
  },
  {
    name: 'a module that throws as it is swapped in',
    only: 'react',
    edit: [SCENE, 'RIPPLE_MS = 400', 'RIPPLE_MS = Math.flor(400)'],
    says: /Math.flor is not a function/,
  },
  {
    name: 'an unknown type in the schema',
    only: 'pixi',
    edit: [SCHEMA, 'points: uint8', 'points: unit8'],
    says: /Unknown type "unit8"/,
  },
  {
    name: 'bad syntax in a system',
    only: 'pixi',
    edit: [MOVE, '*= SPEED_KEPT;', '*= * SPEED_KEPT;'],
    says: /Unexpected/,
  },
  { name: 'bad syntax in the view', edit: [SCENE, 'app.render();', 'app.render(;'], says: /Unexpected/ },
  {
    name: 'a file that does not exist',
    only: 'pixi',
    edit: [MOVE, '../rules.js', '../rulez.js'],
    says: /There is no file "..\/rulez.js"/,
  },
  {
    name: 'a module of the rules that throws as it loads',
    only: 'pixi',
    edit: ['src/game/rules.ts', 'MIN_GEMS = 6', 'MIN_GEMS = Math.flor(6)'],
    says: /Math.flor is not a function/,
  },
  {
    name: 'a hook that throws',
    only: 'pixi',
    edit: [RELAY, 'emitServerEvent(PlayerJoined', 'emitEvent(PlayerJoined'],
    says: /The hook onPlayerJoin failed: TypeError: room.emitEvent is not a function/,
  },
  {
    name: 'a misspelt option of the relay',
    only: 'pixi',
    edit: [RELAY, "path: '/relay'", "paht: '/relay'"],
    says: /The relay has no option "paht"/,
  },
];

after(() => browser.close());

for (const template of ['pixi', 'react'] as const) {
  describe(`a mistake in the ${template} starter shows with its line until it is mended, and the match goes on`, () => {
    let dev: Awaited<ReturnType<typeof startDevServer>>;
    let page: Page;
    const playing = () =>
      inSight(
        page.getByText('You', { exact: true }),
        page.getByText('invite a friend'),
        page.getByText('Space to dash'),
      );
    before(async () => {
      [dev, page] = await Promise.all([startDevServer(template), newPage(720, 480)]);
      await page.goto(dev.url);
      await playing();
    });
    after(async () => {
      await page.close();
      await dev.close();
    });

    test('but first, the panel plays the match so far in place of the picture', async () => {
      const live = await page.locator('#scene canvas').elementHandle();
      await page.keyboard.press('F3');
      await page.getByRole('button', { name: 'Replay', exact: true }).click();
      await page.waitForFunction((canvas) => !canvas.isConnected, live);
      await inSight(page.getByRole('slider'), page.locator('#scene canvas'));
      const replayed = await page.locator('#scene canvas').elementHandle();
      await page.keyboard.press('Escape');
      await page.waitForFunction((canvas) => !canvas.isConnected, replayed);
      await inSight(page.locator('#scene canvas'));
      assert.equal(await page.locator('#scene canvas').count(), 1);
      await playing();
    });

    for (const { name, only = template, edit, at = [edit[0], edit[2]], says } of MISTAKES) {
      if (only !== template) continue;
      test(name, async (t) => {
        const { project, terminal } = dev;
        terminal.length = 0;
        const mend = project.edit(...edit);
        const lines = readFileSync(join(project.folder, at[0]), 'utf8').split('\n');
        const place = `${at[0]}:${lines.findIndex((line) => line.includes(at[1])) + 1}:`;
        const overlay = page.locator('vite-error-overlay');
        try {
          await overlay.locator('.message-body', { hasText: says }).waitFor();
          await inSight(overlay.locator('.message-body'), overlay.locator('.file', { hasText: place }));
          if (says.source.includes('MoveSystem')) await screenshot(page, template);
          const isPrinted = terminal.some((text) => text.includes(place) && says.test(text));
          assert.ok(isPrinted, `The terminal does not name ${place}`);
        } catch (error) {
          t.diagnostic(terminal.join('\n'));
          throw error;
        } finally {
          const reloaded = page.waitForEvent('load');
          mend();
          await reloaded;
        }
        await playing();
        assert.equal(await overlay.count(), 0);
        assert.equal(await page.getByText('Player 1').count(), 0, 'The player has lost its seat');
      });
    }
  });
}

describe('in the dev player', () => {
  let dev: Awaited<ReturnType<typeof startDevServer>>;
  let page: Page;
  let match: string;
  const seats = (): Frame[] => [1, 2].map((number) => page.frame(`player-${number}`)!);
  const agreeing = () => inSight(page.getByText(/^all 2 players agree at tick \d+$/));
  const scoring = (score: RegExp) =>
    Promise.all(
      seats().map((seat) =>
        seat.waitForFunction((pattern) => {
          const rows = [...document.querySelectorAll<HTMLElement>('#scores li')];
          return rows.length === 2 && rows.every(({ dataset }) => new RegExp(pattern).test(dataset.score!));
        }, score.source),
      ),
    );
  const placeOf = (seat: Frame) =>
    seat.evaluate(() => {
      const runner = window.framedRunner!;
      const { player, position, puck } = Object(runner.get(runner.game.systems[1]));
      const slot = runner.InputProviderInstance.playerSlot;
      const own = player.puck.get(slot);
      return { slot, y: Math.round(position.unsafe.y[own]), speed: Math.abs(puck.unsafe.velocityY[own]) };
    });
  const addToScores = (points: number): (() => void) =>
    dev.project.edit(
      MOVE,
      'for (const puck of this.pucks) {',
      `$& if (this.player.score[this.puck.unsafe.slot[puck]] < ${points}) this.player.score[this.puck.unsafe.slot[puck]] += ${points};`,
    );

  /** Moves a player, whose inputs would then lead elsewhere under the new rules. */
  async function tuneAfterMoving({ whileHidden = false } = {}): Promise<void> {
    const [seat] = seats();
    const start = await placeOf(seat);
    await seat.locator('#scene canvas').click();
    await page.keyboard.down('KeyS');
    while ((await placeOf(seat)).y < start.y + 5);
    await page.keyboard.up('KeyS');
    while ((await placeOf(seat)).speed > 0.02);
    const before = await Promise.all(seats().map(placeOf));
    if (whileHidden) for (const each of seats()) await each.evaluate('window.isHidden = true');

    const reloads = seats().map((each) => page.waitForEvent('framenavigated', (frame) => frame === each));
    dev.project.edit('src/game/rules.ts', 'ACCELERATION = ', '$&2 * ');
    await Promise.all(reloads);
    assert.equal(await agreedMatch(page), match);
    const after = await Promise.all(seats().map(placeOf));
    for (const [index, { slot, y }] of before.entries()) {
      assert.equal(after[index].slot, slot);
      assert.ok(Math.abs(after[index].y - y) <= 1, `Slot ${slot} went from ${y} to ${after[index].y}`);
    }
  }

  before(async () => {
    const project = newProject('pixi');
    project.edit('src/game/index.ts', 'fps: 60', 'fps: 20');
    // A checkpoint that happened to be fresh would hide an edit that takes no state of its own.
    project.edit(RELAY, 'room: {', '$& checkpointIntervalTicks: 100_000,');
    project.edit(SCHEMA, 'Position: {', 'Position: { $tracked: true,');
    [dev, page] = await Promise.all([startDevServer('pixi', project), newPage(900, 360)]);
    // The first seat loads last, and so gets the second slot.
    const secondHasJoined = page.frameLocator('iframe[name=player-2]').getByText('You', { exact: true });
    await page.route('**/src/main.ts', async (route) => {
      if (route.request().frame().name() === 'player-1') await secondHasJoined.waitFor();
      await route.continue();
    });
    await openDevPlayer(page, `${dev.url}dev-player`);
    match = await agreedMatch(page);
    await page.unrouteAll();
  });
  after(async () => {
    await page.close();
    await dev.close();
  });

  test('a seat has the title of the player that it plays, and the players are said to agree', async () => {
    await agreeing();
    assert.deepEqual(await page.locator('section b').allTextContents(), ['Player 2', 'Player 1']);
    await inSight(seats()[0].getByText('Player 1'));
    await screenshot(page, 'dev-player');
  });

  test('saving the rules keeps each player where it stood, even in a hidden tab', async () => {
    await tuneAfterMoving({ whileHidden: true });
    assert.match(dev.terminal.join('\n'), /rules reloaded: the match goes on/);
  });

  test('every page plays the saved system, which may make another cursor', async () => {
    dev.project.edit(MOVE, '  ) {}', '  ) { position.tracks(); }');
    addToScores(7000);
    await scoring(/^70\d\d$/);
    assert.equal(await agreedMatch(page), match);
  });

  test('a crashed player is shown as such, and plays on with its score once the mistake is mended', async () => {
    for (const [file, from, to, says] of [
      [MOVE, 'x[puck] += velocityX[puck]', 'this.position.unsafe.ex[puck] = 1', /^crashed: MoveSystem threw/],
      [SCENE, 'pucks.update(', 'pucks.updat(', /^crashed: TypeError: pucks.updat is not/],
    ] as const) {
      const mend = dev.project.edit(file, from, to);
      await inSight(page.getByText(says).nth(1), page.getByText('2 of 2 in trouble'));
      await screenshot(page, 'dev-player-crashed');
      mend();
      await agreeing();
      assert.equal(await agreedMatch(page), match);
    }
    await scoring(/^70\d\d$/);
  });

  test('an edit to the schema or to the setup starts a new match', async () => {
    dev.project.edit(SCHEMA, 'score: uint32', 'score: uint32, lives: uint8');
    match = await agreedMatch(page, match);
    dev.project.edit('src/game/index.ts', 'export const config', 'export function setup() { return 1; }\n$&');
    match = await agreedMatch(page, match);
    dev.project.edit('src/game/index.ts', 'return 1', 'return 2');
    match = await agreedMatch(page, match);
  });

  test('the referee goes on under the saved rules too', async () => {
    dev.project.edit(RELAY, 'room: {', '$& replicasOnly: false,');
    dev.project.edit(RELAY, '  hooks,', "$& referee: new URL('./game/index.ts', import.meta.url),");
    match = await agreedMatch(page, match);
    await tuneAfterMoving();
    addToScores(90_000);
    await scoring(/^9[07]0\d\d$/);
    assert.equal(await agreedMatch(page), match);
    await until('the referee runs', () =>
      seats()[0].evaluate(`framedRunner.InputProviderInstance.connection.refereeStatus === 'running'`),
    );
    await agreeing();
  });

  test('a mistake that only the referee meets shows with its line too', async () => {
    const INDEX = 'src/game/index.ts';
    const rules = 'export const referee = { relevance: (runner) => runner.gte() };';
    const mend = dev.project.edit(INDEX, 'export const config', `${rules}\n$&`);
    const line = readFileSync(join(dev.project.folder, INDEX), 'utf8').split('\n').indexOf(rules) + 1;
    const overlay = page.frameLocator('iframe[name=player-1]').locator('vite-error-overlay');
    await overlay.locator('.message-body', { hasText: /referee failed.*runner.gte is not/ }).waitFor();
    await overlay.locator('.file', { hasText: `${INDEX}:${line}:` }).waitFor();
    mend();
    await overlay.waitFor({ state: 'detached' });
    await agreeing();
  });
});
