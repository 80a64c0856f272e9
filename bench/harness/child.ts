// The fresh process that measures one side, once.
import type { ModuleSide } from './suite.js';
import { measureExport } from './timing.js';

const side = JSON.parse(process.argv[2]) as ModuleSide;
const measurement = await measureExport((await import(side.moduleUrl)) as Record<string, unknown>, side);
process.stdout.write(`\n${JSON.stringify(measurement)}\n`, () => process.exit());
