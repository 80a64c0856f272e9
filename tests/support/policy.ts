import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDir } from '../../scripts/lib/project.js';

/** The Content Security Policy that the manual gives. */
export function documentedPolicy(): string {
  const manual = readFileSync(join(rootDir, 'docs/platforms.md'), 'utf8');
  const policy = /^Content-Security-Policy: (.+)$/m.exec(manual)?.[1];
  assert.ok(policy, 'docs/platforms.md gives no policy');
  return policy;
}
