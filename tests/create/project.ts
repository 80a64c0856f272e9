import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { nodeOnlyEnvironment } from '../support/package.js';
import { documentedPolicy } from '../support/policy.js';
import { type Outcome, outputOf, runProcess } from '../support/process.js';

/** A game's folder, used as its README says, on a machine with no C toolchain. */
export class Project {
  private readonly env = { ...nodeOnlyEnvironment(), NO_COLOR: '1' };

  constructor(readonly folder: string) {}

  npm(...args: string[]): Promise<Outcome> {
    return runProcess('npm', args, { cwd: this.folder, env: this.env });
  }

  /** Builds it, with no development tool, and puts its page under the documented policy. */
  async buildUnderPolicy(): Promise<void> {
    await outputOf(this.npm('run', 'build'));
    const assets = join(this.folder, 'dist/assets');
    for (const file of readdirSync(assets))
      assert.doesNotMatch(readFileSync(join(assets, file), 'utf8'), /Retick (dev player|debug panel)/);
    const policy = `<meta http-equiv="Content-Security-Policy" content="${documentedPolicy()}">`;
    this.edit('dist/index.html', '<head>', `<head>${policy}`);
  }

  /** Runs a script until the test ends. Resolves to the first group of `ready`, once it has printed that. */
  serve(t: TestContext, args: readonly string[], ready: RegExp): Promise<string> {
    const env = { ...process.env, ...this.env };
    const child = spawn('npm', ['run', ...args], { cwd: this.folder, env, detached: true });
    const closed = once(child, 'close');
    t.after(async () => {
      // npm passes no signal on through its shell, so the whole group gets it.
      if (child.exitCode === null) process.kill(-child.pid!, 'SIGINT');
      await closed;
    });
    return new Promise((resolve, reject) => {
      let output = '';
      const onText = (text: string): void => {
        const match = ready.exec((output += text));
        if (match) resolve(match[1]);
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', onText);
      closed.then(() => reject(new Error(`npm run ${args[0]} ended early:\n${output}`)), reject);
    });
  }

  /** Returns a function that undoes the edit. */
  edit(path: string, from: string, to: string): () => void {
    const file = join(this.folder, path);
    const before = readFileSync(file, 'utf8');
    assert.ok(before.includes(from), `${path} has no ${from}`);
    writeFileSync(file, before.replace(from, to));
    return () => writeFileSync(file, before);
  }
}
