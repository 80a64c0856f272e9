import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { createRelay, type DatagramOptions, type RelayOptions } from '../../relay-server/index.js';
import { addressesFor, bindingOf } from '../../relay-server/net/datagrams/addresses.js';
import { datagramSettingsOf } from '../../relay-server/net/datagrams/settings.js';
import { runTypeScript } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { isUdpPortFree, LOOPBACK, udpSocket } from '../support/udp-proxy.js';
import { CLI, type Service, startRelay } from './support/processes.js';
import { schema, SCHEMA_YAML } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

async function start(t: TestContext, options: Partial<RelayOptions> = {}) {
  const warnings: unknown[] = [];
  const relay = await createRelay({
    schema,
    log: (level, _event, { message }) => level === 'warn' && warnings.push(message),
    ...options,
  });
  t.after(() => relay.close());
  return { relay, warnings };
}

test('each relay takes the UDP port with the number of its TCP port, and frees it', async (t) => {
  const started = await Promise.all([start(t), start(t)]);
  for (const { relay, warnings } of started) {
    const { port } = relay;
    assert.deepEqual([relay.datagramPort, await isUdpPortFree(port), warnings], [port, false, []]);
    await relay.close();
    assert.ok(await isUdpPortFree(port));
  }
  const { relay } = await start(t, { datagrams: false });
  assert.deepEqual([relay.datagramPort, await isUdpPortFree(relay.port)], [undefined, true]);
});

test("follows a server of the game's own that listens later", async (t) => {
  const server = createServer();
  t.after(() => server.close());
  const { relay } = await start(t, { server });
  await once(server.listen(0, LOOPBACK), 'listening');
  await until('the UDP port is open', () => relay.datagramPort === relay.port);
});

test('a taken port leaves play on WebSocket with one warning, unless datagrams were asked for', async (t) => {
  const port = await freePort();
  await udpSocket(t, port);
  const advice = /UDP port \d+ on 127.0.0.1 cannot be used.*EADDRINUSE.*--datagram-port/;
  for (const datagrams of [true, { port }]) await assert.rejects(start(t, { port, datagrams }), advice);
  const { relay, warnings } = await start(t, { port });
  await (await WsPuppet.join(relay.url)).playsOn();
  assert.deepEqual([relay.datagramPort, warnings.length], [undefined, 1]);
  assert.match(String(warnings[0]), advice);
});

for (const [fault, code, advice] of [
  [
    'missing',
    'ERR_MODULE_NOT_FOUND',
    /need the node-datachannel package\. Run: npm install node-datachannel/,
  ],
  ['broken', 'ERR_DLOPEN_FAILED', /failed to load \(no good\)\. Run: npm install node-datachannel/],
] as const) {
  test(`so does a ${fault} package`, async (t) => {
    const cwd = tempDir({
      'ecs.yaml': SCHEMA_YAML,
      'hooks.mjs': `export function resolve(name, context, next) {
        if (name === 'node-datachannel') throw Object.assign(new Error('no good'), { code: '${code}' });
        return next(name, context);
      }`,
      'relay.mjs': `import { register } from 'node:module';
        register('./hooks.mjs', import.meta.url);
        export default {};`,
    });
    const config = ['--config', join(cwd, 'relay.mjs')];
    const { service, url } = await startRelay(t, config);
    await (await WsPuppet.join(url)).playsOn();
    assert.match(await service.line('"no datagrams"'), advice);
    assert.equal(service.lines.filter((line) => /datagram/i.test(line)).length, 1);

    const asked = await runTypeScript([CLI, 'relay', '--port', '0', '--datagrams', 'on', ...config], { cwd });
    assert.equal(asked.status, 1);
    assert.match(asked.stderr, advice);
  });
}

test('the flags add to the config module, and can turn datagrams off', async (t) => {
  const port = await freePort();
  const folder = tempDir({ 'relay.mjs': `export default { datagrams: { port: ${port} } };` });
  const env = { RETICK_CONFIG: join(folder, 'relay.mjs') };
  const portOf = async ({ service }: { service: Service }): Promise<unknown> =>
    (JSON.parse(await service.line('"listening"')) as { datagramPort?: number }).datagramPort;
  const [on, off] = await Promise.all([
    startRelay(t, ['--datagram-address', 'localhost:9', '--datagram-host', LOOPBACK], env),
    startRelay(t, [], { ...env, RETICK_DATAGRAMS: 'off' }),
  ]);
  assert.deepEqual([await portOf(on), await portOf(off)], [port, undefined]);
});

test('refuses a mistake in the option, and repeats no password', () => {
  const mistakes: [unknown, RegExp][] = [
    ['on', /datagrams must be an object, not text/],
    [null, /datagrams must be an object, not null/],
    [{ prot: 1 }, /"prot".*port/],
    [{ port: 65_536 }, /datagrams.port must be a whole number/],
    [{ port: '7700' }, /datagrams.port must be a whole number/],
    [{ host: '' }, /datagrams.host must be an IP address/],
    [{ publicAddress: 7700 }, /must be text/],
    ...['', 'wss://relay.example', 'relay.example:0', '0.0.0.0', '[zz]:1', 'a b'].map(
      (publicAddress): [unknown, RegExp] => [{ publicAddress }, /where players reach the relay/],
    ),
    [{ iceServers: 'stun:a.example' }, /must be a list/],
    [{ iceServers: Array(9).fill('stun:a.example') }, /at most 8 servers/],
    ...['a.example', 'turn:a.example', 'turn:ada:hunter2@', 'stun:a.example:x'].map(
      (url): [unknown, RegExp] => [{ iceServers: [url] }, /^(?!.*hunter2).*iceServers\[0\] must look like/],
    ),
  ];
  for (const [option, message] of mistakes)
    assert.throws(() => datagramSettingsOf(option as DatagramOptions), message);
});

test('a relay on loopback opens its UDP port wider only when asked', () => {
  const hostOf = (address: string, option?: true | DatagramOptions): string =>
    bindingOf(datagramSettingsOf(option) ?? assert.fail(), { address, port: 7700 }).host;
  for (const option of [undefined, true as const, { port: 1 }, { publicAddress: 'localhost' }])
    assert.deepEqual([hostOf(LOOPBACK, option), hostOf('::1', option)], [LOOPBACK, LOOPBACK]);
  assert.equal(hostOf(LOOPBACK, { publicAddress: 'relay.example' }), '::');
  assert.equal(hostOf(LOOPBACK, { host: '0.0.0.0' }), '0.0.0.0');
  assert.equal(hostOf('10.0.0.2', { publicAddress: '203.0.113.7' }), '10.0.0.2');
});

test('announces to each client the addresses that it can reach', () => {
  const told = (host: string, client: string, local: string, publicHost?: string): string =>
    addressesFor({ host, port: 7700 }, { client, local }, publicHost)
      .map((address) => address.host ?? 'dialled')
      .join(' ');
  const player = '198.51.100.9';
  assert.equal(told(LOOPBACK, '::1', '::1'), LOOPBACK);
  assert.equal(told(LOOPBACK, player, LOOPBACK), '');
  assert.equal(told('::', '::1', '::1'), `${LOOPBACK} dialled`);
  assert.equal(told('0.0.0.0', '192.168.1.9', '192.168.1.2'), '192.168.1.2 dialled');
  assert.equal(told('0.0.0.0', player, '203.0.113.7'), '203.0.113.7 dialled');
  assert.equal(told('203.0.113.7', player, LOOPBACK), '203.0.113.7 dialled');
  assert.equal(told('0.0.0.0', player, LOOPBACK), 'dialled');
  assert.equal(told('0.0.0.0', player, '10.0.0.2'), 'dialled');
  assert.equal(told('0.0.0.0', player, '10.0.0.2', 'relay-1.example'), 'relay-1.example');
});
