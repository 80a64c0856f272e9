import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cloneWorkingTree } from '../../scripts/lib/pack.js';
import { tempDir } from '../support/temp-dir.js';
import { play } from './game/game.js';
import { installGame, PRINT_HASH, printedBy } from './install-game.js';

test('a git URL installs into an empty folder and runs a game, with no C toolchain', async () => {
  const repository = tempDir();
  cloneWorkingTree(repository);
  const folder = await installGame(`git+${pathToFileURL(repository).href}`);
  assert.equal(await printedBy(folder, PRINT_HASH), await play());
});
