// Checks the built modules against other projects' test vectors. Usage: check-vectors.ts FOLDER
//
//   FOLDER/math/<function>.jsonl        { in, out, dy, js? }: doubles as hex bits; dy is the error of out in ulp,
//                                       and js replaces out where JavaScript and C disagree
//   FOLDER/xoshiro128starstar.jsonl     { state, outputs }: four raw words, and the first draws
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { instantiate, loadCoreModule } from '../bindings/module.js';
import { MathOps } from '../ts/simulation/math/index.js';

interface MathVector {
  in: string[];
  out: string;
  dy: number;
  js?: string;
}

interface GeneratorVector {
  state: number[];
  outputs: number[];
}

/** What is wrong with the product's answer, if anything. */
type Judge<Vector> = (vector: Vector) => string | undefined;

const fromHex = (bits: string): number => Buffer.from(bits, 'hex').readDoubleBE();

function errorInUlp(actual: number, vector: MathVector): number {
  const bits = vector.js ?? vector.out;
  const expected = fromHex(bits);
  if (expected === 0 || !Number.isFinite(expected)) return Object.is(actual, expected) ? 0 : Infinity;
  const exponent = Math.max(parseInt(bits.slice(0, 3), 16) & 0x7ff, 1) - 1075;
  return Math.abs((actual - expected) / MathOps.pow(2, exponent) + vector.dy);
}

function mathJudge(name: string): Judge<MathVector> {
  const member = (MathOps as Record<string, unknown>)[name];
  if (typeof member !== 'function') throw new Error(`MathOps has no function named ${name}`);
  return (vector) => {
    const args = vector.in.map(fromHex);
    const actual = (member as (...args: number[]) => number)(...args);
    const error = errorInUlp(actual, vector);
    return error < 1 ? undefined : `${name}(${args.join(', ')}) gave ${actual}, ${error} ulp off`;
  };
}

async function generatorJudge(): Promise<Judge<GeneratorVector>> {
  const { exports, buffer, heapStart } = await instantiate(await loadCoreModule(), 16);
  return ({ state, outputs }) => {
    new Uint32Array(buffer, heapStart, 4).set(state);
    const drawn = outputs.map(() => exports.rt_prng_next(heapStart) >>> 0);
    return drawn.every((word, i) => word === outputs[i]) ? undefined : `drew ${drawn.join(', ')}`;
  };
}

function checkFile<Vector>(path: string, judge: Judge<Vector>): void {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  if (lines[0] === '') throw new Error(`${path} holds no vectors`);
  let passed = 0;
  lines.forEach((line, index) => {
    const fault = judge(JSON.parse(line) as Vector);
    if (fault === undefined) passed++;
    else console.error(`${path}:${index + 1}: ${fault}`);
  });
  console.log(`${basename(path)}: ${passed} of ${lines.length} pass`);
  if (passed < lines.length) process.exitCode = 1;
}

async function checkFolder(folder: string | undefined): Promise<void> {
  if (folder === undefined) throw new Error('Usage: check-vectors.ts FOLDER');
  await MathOps.init();
  const mathFolder = join(folder, 'math');
  const files = readdirSync(mathFolder).filter((file) => file.endsWith('.jsonl'));
  if (files.length === 0) throw new Error(`${mathFolder} holds no vectors`);
  for (const file of files) checkFile(join(mathFolder, file), mathJudge(basename(file, '.jsonl')));
  checkFile(join(folder, 'xoshiro128starstar.jsonl'), await generatorJudge());
}

await checkFolder(process.argv[2]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
