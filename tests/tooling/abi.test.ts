import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { instantiate } from '../../bindings/module.js';
import { LIMITS } from '../../schema/limits.js';
import { TYPE_BYTES } from '../../schema/model.js';
import { readAbi } from '../../scripts/lib/abi/read.js';
import { cmakeOf, typeScriptOf } from '../../scripts/lib/abi/write.js';
import { depsDir, rootDir } from '../../scripts/lib/project.js';
import { readCommittedModule } from '../../scripts/lib/wasm.js';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import * as core from '../../wasm/abi.generated.js';
import { tempDir } from '../support/temp-dir.js';

const emscripten = ensureEmscripten(depsDir);

function abiOf(header: string): ReturnType<typeof readAbi> {
  const includes = '#include <retick/error.h>\n#include <stdbool.h>\n#include <stdint.h>\n';
  const files = [join(tempDir({ 'sample.h': includes + header }), 'sample.h')];
  return readAbi({ files, includeDirs: [join(rootDir, 'src/include')], emscripten });
}

const HEADER = `
#define RT_MAX_CRATES (1 << 4)
#define RT_NO_CRATE UINT32_MAX
#define RT_GRAVITY 9.8
enum { RT_DOCKS = RT_MAX_CRATES / 8, RT_MORE_DOCKS };
typedef enum rt_cargo { RT_CARGO_TEA = -1, RT_CARGO_DRY_FISH } rt_cargo;
typedef struct rt_ship rt_ship;
typedef struct rt_crate {
    uint8_t seals[3];
    double weight;
    struct rt_crate *below;
    uint16_t dock;
    rt_cargo cargo;
} rt_crate;
RT_EXPORT rt_error rt_load(rt_ship *ship, const rt_crate crates[], bool in_hold);
RT_EXPORT rt_ship *rt_launch(void);
RT_EXPORT_MATH uint64_t rt_mix(float x, unsigned);
rt_crate rt_unmarked(void);
`;

const CALLER = `
import { type CoreExports, type Pointer, rt_cargo, rt_crate } from './abi';
export function load(core: CoreExports, view: DataView, crate: Pointer<'rt_crate'>): number {
  view.setUint16(crate + rt_crate.dock_u16, 1, true);
  view.setInt32(crate + rt_crate.cargo_u32, rt_cargo.dryFish, true);
  return core.rt_load(core.rt_launch(), crate, 1);
}`;

const abi = abiOf(HEADER);

function typeErrors(generated: string): string {
  const folder = tempDir({ 'abi.ts': generated, 'caller.ts': CALLER });
  const options = { strict: true, lib: ['lib.es5.d.ts'], types: [], skipLibCheck: true };
  return ts
    .getPreEmitDiagnostics(ts.createProgram([join(folder, 'caller.ts')], options))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
    .join('\n');
}

test('the declarations have what the compiler works out for wasm32', () => {
  const text = typeScriptOf(abi).replace(/\s+/g, ' ');
  for (const expected of [
    'rt_crate { seals_u8 = 0, weight_f64 = 8, below_ptr = 16, dock_u16 = 20, cargo_u32 = 24, sizeof = 32, }',
    'rt_cargo = { tea: -1, dryFish: 0, }',
    "rt_load: (ship: Pointer<'rt_ship'>, crates: Pointer<'rt_crate'>, inHold: Flag) => ErrorCode;",
    'MathExports { readonly rt_mix: (x: number, argument2: Uint32) => Uint64; }',
  ]) {
    assert.ok(text.includes(expected), expected);
  }
  assert.deepEqual(Object.fromEntries(abi.constants.map(({ name, value }) => [name, value])), {
    RT_DOCKS: 2,
    RT_MORE_DOCKS: 3,
    RT_MAX_CRATES: 16,
    RT_NO_CRATE: 0xffff_ffff,
  });
  assert.equal(typeErrors(typeScriptOf(abi)), '');
});

test('each module exports the functions that are marked for it', () => {
  const text = cmakeOf(abi).replace(/\s+/g, ' ');
  assert.match(text, /set\(core_exports rt_error_name rt_error_message rt_load rt_launch \)/);
  assert.match(text, /set\(math_exports rt_mix \)/);
});

for (const [change, from, to, error] of [
  ['a renamed field', 'uint16_t dock', 'uint16_t berth', /'dock_u16' does not exist/],
  ['a field of another type', 'uint16_t dock', 'uint8_t dock', /'dock_u16' does not exist/],
  ['a renamed member of an enum', 'DRY_FISH', 'STOCKFISH', /'dryFish' does not exist/],
  ['another parameter', 'bool in_hold', 'bool in_hold, int deck', /Expected 4 arguments/],
  ['a wider parameter', 'bool in_hold', 'uint64_t in_hold', /not assignable to parameter of type 'bigint'/],
  ['a pointer to another struct', 'const rt_crate crates[]', 'rt_ship *tug', /"rt_crate".*"rt_ship"/],
] as const) {
  test(`${change} is a type error in the caller, and changes the stamp`, () => {
    const changed = typeScriptOf(abiOf(HEADER.replace(from, to)));
    assert.match(typeErrors(changed), error);
    const stampOf = (text: string) => /CORE_STAMP.*/.exec(text)?.[0];
    assert.notEqual(stampOf(changed), stampOf(typeScriptOf(abi)));
  });
}

for (const [declaration, reason] of [
  ['void rt_odd(rt_crate crate);', 'crate is a struct by value'],
  ['rt_crate rt_odd(void);', 'its result is a struct by value'],
  ['void rt_odd(long double x);', 'x is a long double'],
  ['void rt_odd(int count, ...);', 'it takes a variable number of arguments'],
  ['void rt_odd();', 'it has no prototype'],
  ['static inline void rt_odd(void) {}', 'it is static'],
]) {
  test(`the generator refuses ${declaration}`, () => {
    const message = new RegExp(`^JavaScript cannot call rt_odd: ${reason}`);
    assert.throws(() => abiOf(`${HEADER}RT_EXPORT ${declaration}`), { message });
  });
}

test("a mistake in a header gives the compiler's message alone", () => {
  assert.throws(() => abiOf('RT_EXPORT rt_typo rt_odd(void);'), {
    message: /^In file[^{]*unknown type name 'rt_typo'/,
  });
});

test('a module from other headers does not load', async () => {
  const bytes = Buffer.from(readCommittedModule('core'));
  await instantiate(await WebAssembly.compile(bytes), 0);
  bytes.write('abi_00000000', bytes.indexOf(core.CORE_STAMP));
  await assert.rejects(instantiate(await WebAssembly.compile(bytes), 0), { code: 'StaleModule' });
});

test("the schema's own limits and types, which lie below the modules, are the core's", () => {
  assert.equal(LIMITS.components, core.RT_MAX_COMPONENTS);
  assert.equal(LIMITS.inputs, core.RT_MAX_INPUT_TYPES);
  assert.equal(LIMITS.fieldsPerRecord, core.RT_MAX_FIELDS_PER_RECORD);
  assert.equal(LIMITS.arrayLength, core.RT_MAX_ARRAY_LENGTH);
  assert.equal(LIMITS.inputBytes, core.RT_MAX_INPUT_BYTES);
  assert.equal(LIMITS.payloadBytes, core.RT_MAX_PAYLOAD_BYTES);
  assert.equal(LIMITS.tableRows, core.RT_MAX_ROWS);
  assert.deepEqual(Object.keys(TYPE_BYTES), Object.keys(core.rt_type));
});
