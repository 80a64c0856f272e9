import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestContext } from 'node:test';
import { rootDir } from '../../../scripts/lib/project.js';
import { TYPESCRIPT_ENV, TYPESCRIPT_FLAGS } from '../../support/process.js';
import { tempDir } from '../../support/temp-dir.js';
import { SCHEMA_YAML } from './schema.js';
import { until } from './sockets.js';

export const CLI = join(rootDir, 'ts/tools/cli/bin.ts');

/** A process that a test starts, and that ends with the test at the latest. */
export class Service {
  readonly lines: string[] = [];
  readonly exited: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(t: TestContext, program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
    const cwd = tempDir({ 'ecs.yaml': SCHEMA_YAML });
    const child = (this.child = spawn(program, args, { cwd, env: { ...process.env, ...env } }));
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => this.lines.push(line));
    this.exited = once(child, 'close').then(([code]) => code as number | null);
    t.after(() => this.stop('SIGKILL'));
  }

  async line(text: string): Promise<string> {
    const find = (): string | undefined => this.lines.find((line) => line.includes(text));
    await until(`a process prints ${text}`, () => find() ?? this.child.exitCode !== null);
    const line = find();
    if (line === undefined)
      throw new Error(`A process ended before it printed ${text}:\n${this.lines.join('\n')}`);
    return line;
  }

  /** Its sockets stay open, and nothing answers on them. */
  freeze(): void {
    this.child.kill('SIGSTOP');
  }

  stop(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

export interface RelayProcess {
  readonly service: Service;
  readonly url: string;
  readonly httpUrl: string;
}

export async function startRelay(
  t: TestContext,
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): Promise<RelayProcess> {
  const command = [...TYPESCRIPT_FLAGS, CLI, 'relay', '--port', '0', ...args];
  const service = new Service(t, process.execPath, command, { ...TYPESCRIPT_ENV, ...env });
  const { port } = JSON.parse(await service.line('"listening"')) as { port: number };
  return { service, url: `ws://127.0.0.1:${port}`, httpUrl: `http://127.0.0.1:${port}` };
}

/** It saves nothing by itself, so a restart loses everything. */
export async function startRedis(t: TestContext, port: number, ...args: string[]): Promise<Service> {
  const service = new Service(t, 'redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    ...args,
  ]);
  await service.line('Ready to accept connections');
  return service;
}
