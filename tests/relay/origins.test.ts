import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { after, test, type TestContext } from 'node:test';
import * as vite from 'vite';
import { type Authenticate, createRelay, type RelayOptions } from '../../relay-server/index.js';
import { decodeRelayMessage, encodeClientMessage } from '../../ts/network/protocol/index.js';
import { relayPlugin } from '../../ts/tools/vite/relay-plugin.js';
import { launchChromium } from '../support/chromium.js';
import { serveFiles } from '../support/site.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { build, schema } from './support/schema.js';
import { until, WsPuppet } from './support/sockets.js';

// Chromium takes every name under localhost for loopback. Between two under play.localhost it sends cookies.
const [GAME, OTHER] = ['game.play.localhost', 'other.play.localhost'];
const browser = await launchChromium();
const elsewhere = await serveFiles({ '/index.html': '<!doctype html>' });
const otherPort = new URL(elsewhere.url).port;
after(() => Promise.all([browser.close(), elsewhere.close()]));

const logIn: RequestListener = (_request, response) =>
  response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'user=ada; HttpOnly' }).end();
const byCookie: Authenticate = ({ headers }) => ({ subject: String(headers?.cookie).split('=')[1] });

async function start(t: TestContext, options: Partial<RelayOptions>) {
  const warnings: string[] = [];
  const seated: unknown[] = [];
  const relay = await createRelay({
    schema,
    requestListener: logIn,
    log: (level, event, fields) => level === 'warn' && warnings.push(JSON.stringify({ event, ...fields })),
    hooks: { onPlayerJoin: (_ctx, { identity }) => seated.push(identity?.subject) },
    ...options,
  });
  t.after(() => relay.close());
  return { relay, warnings, seated };
}

/** One browser, whose pages share their cookies. It gives the relay's first answer to a page's socket. */
async function openBrowser(t: TestContext) {
  const context = await browser.newContext();
  t.after(() => context.close());
  return async (pageUrl: string, relayUrl: string, ticket?: string): Promise<string> => {
    const page = await context.newPage();
    await page.goto(pageUrl);
    const hello = { type: 'Hello', build, room: 'room', role: 'player', mayCreate: true, ticket } as const;
    const answer = await page.evaluate<number[] | null>(`new Promise((resolve) => {
      const socket = (window.socket = new WebSocket(${JSON.stringify(relayUrl)}));
      socket.binaryType = 'arraybuffer';
      socket.onopen = () => socket.send(Uint8Array.of(${encodeClientMessage(hello).join()}));
      socket.onmessage = ({ data }) => resolve([...new Uint8Array(data)]);
      socket.onclose = () => resolve(null);
    })`);
    if (!answer) return 'No socket';
    const message = decodeRelayMessage(Uint8Array.from(answer));
    return message.type === 'Closing' ? message.reason : message.type;
  };
}

test("another site's page cannot take a seat with the player's cookie, and the log says how to allow it", async (t) => {
  const { relay, warnings, seated } = await start(t, { authenticate: byCookie });
  const [connect, url] = [await openBrowser(t), `ws://${GAME}:${relay.port}`];
  assert.equal(await connect(`http://${GAME}:${relay.port}`, url), 'Welcome');
  assert.equal(await connect(`http://${OTHER}:${otherPort}`, url), 'Unauthorized');
  assert.deepEqual(seated, ['ada']);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /other\.play\.localhost.*cookie.*origins/);
  assert.doesNotMatch(warnings[0], /=ada/);
  // A cookie belongs to a host, whatever the port.
  assert.equal(await connect(`http://${GAME}:${otherPort}`, url), 'Welcome');
});

test("a listed site's page may use the cookie, and any page may use a ticket", async (t) => {
  const [connect, page] = [await openBrowser(t), `http://${OTHER}:${otherPort}`];
  const open = await start(t, { authenticate: ({ ticket = '' }) => ({ subject: ticket }) });
  const listed = await start(t, { authenticate: byCookie, origins: [page] });
  await connect(`http://${GAME}:${open.relay.port}`, `ws://${GAME}:${open.relay.port}`, 'bo');
  for (const { relay } of [open, listed])
    assert.equal(await connect(page, `ws://${GAME}:${relay.port}`, 'cy'), 'Welcome');
  assert.deepEqual([open.seated, listed.seated, open.warnings], [['bo', 'cy'], ['ada'], []]);
});

test('whatever else a browser or a proxy adds for the player is withheld too, and makes no guest', async (t) => {
  const authenticate: Authenticate = async ({ headers = {} }) => {
    await Promise.resolve();
    const subject = headers.authorization ?? headers['x-forwarded-user'];
    return subject === undefined || { subject: String(subject) };
  };
  const { relay } = await start(t, { authenticate });
  const cases: [origin: string | undefined, headers: Record<string, string>, isRefused: boolean][] = [
    ['https://other.example', { authorization: 'Basic YTpi' }, true],
    ['https://other.example', { 'x-forwarded-user': 'ada' }, true],
    ['null', { authorization: 'Basic YTpi' }, true],
    ['https://game.example.other.example', { authorization: 'a', host: 'game.example' }, true],
    ['http://game.example', { authorization: 'a', host: 'game.example', 'x-forwarded-proto': 'https' }, true],
    // A proxy that names itself as the host, and a page that the visitor's own machine serves.
    ['http://127.0.0.1:8000', { authorization: 'a', 'x-forwarded-for': '192.0.2.9' }, true],
    ['https://other.example', { cookie: 'unread=1' }, false],
    ['https://game.example', { authorization: 'a', 'x-forwarded-host': 'game.example' }, false],
    [undefined, { authorization: 'b' }, false],
  ];
  for (const [origin, headers, isRefused] of cases) {
    const { closeReason } = await WsPuppet.join(relay.url, {}, { origin, headers });
    assert.equal(closeReason, isRefused ? 'Unauthorized' : undefined, JSON.stringify([origin, headers]));
  }
});

test('a refused origin is a warning with the fix, and many of them do not flood the log', async (t) => {
  const { relay, warnings } = await start(t, { origins: ['https://game.example'] });
  for (let i = 0; i < 40; i++)
    await assert.rejects(WsPuppet.open(relay.url, { origin: `https://${i}.example` }), /403/);
  assert.match(warnings[0], /origin refused.*https:\/\/0\.example.*add it to origins/);
  assert.ok(warnings.length < 20);
});

test("the Vite relay takes its own pages and the listed ones, and no other site's", async (t) => {
  const root = tempDirInProject({
    'index.html': '<!doctype html>',
    'relay.js': `export default { schema: ${JSON.stringify(schema)}, log() {} };`,
    'listed.js':
      "import relay from './relay.js'; export default { ...relay, origins: ['https://game.example'] };",
  });
  const connect = await openBrowser(t);
  for (const module of ['relay.js', 'listed.js']) {
    const server = await vite.createServer({
      root,
      configFile: false,
      logLevel: 'silent',
      plugins: [relayPlugin(module)],
      server: { host: '127.0.0.1', port: 0, allowedHosts: ['.tunnel.example'] },
    });
    t.after(() => server.close());
    await server.listen();
    const { port } = server.httpServer?.address() as AddressInfo;
    await until('the relay is up', () => server.httpServer?.listenerCount('upgrade') === 2);
    const url = `ws://${GAME}:${port}/relay`;
    assert.equal(await connect(`http://${GAME}:${port}`, url), 'Welcome');
    assert.equal(await connect(`http://${OTHER}:${otherPort}`, url), 'No socket');

    const takes = (origin: string, host: string): Promise<boolean> =>
      WsPuppet.open(`ws://127.0.0.1:${port}/relay`, { origin, headers: { host } }).then(
        () => true,
        () => false,
      );
    assert.equal(await takes('http://192.0.2.5:5173', '192.0.2.5:5173'), true);
    assert.equal(await takes('https://me.tunnel.example', 'me.tunnel.example'), true);
    assert.equal(await takes('https://you.tunnel.example', 'me.tunnel.example'), false);
    assert.equal(await takes('http://rebound.example', 'rebound.example'), false);
    assert.equal(await takes('https://game.example', 'localhost'), module === 'listed.js');
  }
});
