import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { type Outcome, runTypeScript } from '../support/process.js';
import { tempDirInProject } from '../support/temp-dir.js';

const runner = new URL('../../scripts/lib/node-tests.ts', import.meta.url).href;

function runTests(...bodies: string[]): Promise<Outcome> {
  const files = bodies.map((body) => `import { test } from 'node:test';\n${body}`);
  const paths = files.map((text) => join(tempDirInProject({ 'a.test.js': text }), 'a.test.js'));
  const script = `(await import('${runner}')).runNodeTests(${JSON.stringify(paths)});`;
  return runTypeScript(['--input-type=module', '--eval', script]);
}

test('a run with a passing test passes', async () => {
  assert.equal((await runTests("test('a', () => {});")).status, 0);
});

for (const [name, bodies, message] of [
  ['no files', [], /No test file/],
  ['a file that declares no test', [''], /declares no test/],
  ['a skipped test', ["test.skip('a', () => {});"], /a was skipped/],
] as const) {
  test(`a run with ${name} fails`, async () => {
    const { status, stderr } = await runTests(...bodies);
    assert.equal(status, 1);
    assert.match(stderr, message);
  });
}
