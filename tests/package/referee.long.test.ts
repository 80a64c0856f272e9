import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { RoomSummary } from 'retick/replication';
import { game } from '../referee/game/game.js';
import { Bodies } from '../referee/game/gen/core.js';
import { playsOn, sit } from '../referee/table.js';
import { Service } from '../relay/support/processes.js';
import { installPackage } from '../support/package.js';
import { outputOf, runProcess } from '../support/process.js';
import { writeFiles } from '../support/temp-dir.js';
import { printedBy } from './install-game.js';

const folder = await installPackage();
const bin = join(folder, 'node_modules/retick/dist/ts/tools/cli/bin.js');
for (const name of ['ecs.yaml', 'game.ts'])
  writeFiles(folder, { [name]: readFileSync(new URL(`../referee/game/${name}`, import.meta.url)) });
await outputOf(runProcess(process.execPath, [bin, 'codegen', 'ecs.yaml', '--out', 'gen'], { cwd: folder }));

test("the tarball's `retick relay` referees a TypeScript game for replicas only, with telemetry", async (t) => {
  const flags = ['--port', '0', '--referee', join(folder, 'game.ts'), '--replicas-only', '--telemetry', '0'];
  const service = new Service(t, process.execPath, [bin, 'relay', ...flags]);
  const { port, telemetry } = JSON.parse(await service.line('"listening"')) as {
    port: number;
    telemetry: string;
  };
  const replica = await sit(t, `ws://127.0.0.1:${port}`);
  await playsOn(replica);
  assert.ok(replica.runner.get(Bodies).length > 0, 'The replica sees nothing');
  await assert.rejects(sit(t, `ws://127.0.0.1:${port}`, game), /only replicas/);

  const [room] = (await (await fetch(`${telemetry}/rooms`)).json()) as RoomSummary[];
  assert.deepEqual([room.code, room.replicas], ['den', 1]);
  assert.match(await (await fetch(telemetry)).text(), /<title>Retick telemetry<[^]*EventSource/);
  replica.connection.close();
  assert.equal(await service.stop('SIGTERM'), 0);
  await service.line('"referee finished"');
});

test('a relay with a referee starts from an evaluated script, and lets the process end', async () => {
  const code = `await import('retick/register');
    const [{ createRelay }, { schema }] = [await import('retick/server'), await import('./game.ts')];
    const relay = await createRelay({ schema, referee: './game.ts', telemetry: true });
    await relay.close();
    console.log('closed');`;
  assert.equal(await printedBy(folder, code), 'closed');
});
