// Uses everything that instantiates WebAssembly in a page.
import { ECSRunner, InputCodec, ReplayRecorder, verifyReplay, type Schema } from 'retick';
import { SpatialCell } from 'retick/scene';

export async function play(schema: Schema): Promise<{ tick: number; memories: number }> {
  const game = { schema, systems: [] };
  (await ECSRunner.create({ ...game, syncTest: true })).step(3);
  const runner = await ECSRunner.create({ ...game, development: true });
  const recorder = new ReplayRecorder(runner);
  runner.step(3);
  const { tick } = await verifyReplay(recorder.bytes(), game);
  await InputCodec.create(schema);
  const cells = await Promise.all(Array.from({ length: 300 }, () => SpatialCell.create(1024)));
  const memories = new Set(cells.map(({ results }) => results.buffer));
  return { tick, memories: memories.size };
}
