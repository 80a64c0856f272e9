/** Rewrites the constants and tables of the math kernels. Usage: node --import tsx scripts/derive-coefficients.ts */
import { writeFileSync } from 'node:fs';
import { deriveCoefficients } from './coefficients/derive.js';

for (const [path, text] of Object.entries(deriveCoefficients())) {
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
  console.log(`wrote ${path}`);
}
