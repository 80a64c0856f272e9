import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { emitC, parseSchema } from '../../schema/index.js';
import { cIncludeFlags } from '../../scripts/lib/native.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const STRICT = ['-Wall', '-Wextra', '-Wpedantic', '-Wshadow', '-Werror', '-fsyntax-only'];

async function compile(yaml: string, code = ''): Promise<void> {
  const source = `#include <stdlib.h>\n#include <time.h>\n#include "core.h"\n#include "core.h"\n${code}\n`;
  const cwd = tempDir({ 'core.h': emitC(parseSchema(yaml)), 'game.c': source });
  await outputOf(runProcess('cc', [...cIncludeFlags, ...STRICT, 'game.c'], { cwd }));
}

test('the header of an empty schema, and of one with every form, is strict C11', async () => {
  await compile('projectName: Empty');
  await compile(readFileSync(join(import.meta.dirname, '../schema/ecs.yaml'), 'utf8'));
});

test("a schema's names clash with nothing in C", async () => {
  const yaml = `
components: { time: { free: float32, game: entity }, add: , world: { tick: { type: float64, default: 1e21 } } }
inputs: { main: , slot: { data: uint8, walk: bool } }
signals: { emit: { self: uint8 } }
filters: { rows: { include: [time], exclude: [add] } }`;
  const code = `RT_SYSTEM(Tick) {
    RT_EACH(game, rows, row) RT_ADD(game, row, add);
    RT_EACH_INPUT(game, slot, input) RT_EMIT(game, emit, .self = input.data->data);
  }`;
  await compile(yaml, code);
});

test('enums and structs have their names in C, and payloads their size', async () => {
  const code = `_Static_assert(RT_ENUM(Team, Blue) == 2, "a member is its place");
  _Static_assert(sizeof(RT_PAYLOAD(Ordered)) == rt_signal_bytes_Ordered, "no padding");
  RT_SYSTEM(Tick) {
    RT_EACH_INPUT(game, Order, input) {
      game->Body.pose.position.x[0] = game->Body.path.to.x[0][2] = input.data->path.to.x[1];
      rt_ref_set(rt_ref_at(game->Body.path.target, 1), 0, 0);
      RT_EMIT(game, Ordered, .team = RT_ENUM(Team, Red), .at = {1, 2});
    }
  }`;
  await compile(readFileSync(join(import.meta.dirname, '../core/types/ecs.yaml'), 'utf8'), code);
});

test('a name of the wrong kind, or a column of the wrong type, does not compile', async () => {
  const yaml = 'components: { Body: { mass: float32 } }\nsignals: { Boom: }';
  await assert.rejects(compile(yaml, 'RT_SYSTEM(A) { RT_ADD(game, 0, Boom); }'), /rt_component_id_Boom/);
  await assert.rejects(compile(yaml, 'double *f(rt_game *game) { return game->Body.mass; }'), /incompatible/);
});
