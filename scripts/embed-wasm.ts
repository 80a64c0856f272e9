// Writes wasm/*.embedded.ts from the committed modules. Needs no C toolchain.
import { embedCommittedModules } from './lib/wasm.js';

embedCommittedModules();
