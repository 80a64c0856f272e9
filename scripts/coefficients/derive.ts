/** Derives every inexact number in `src/math` and prints it as C. */
import * as real from './real.js';
import { LN2, ONE, PI, divide, fit, inverseFactorial, multiply, ratio, series } from './real.js';
import { roundToBits, roundToPlaces, type Real } from './real.js';

const SINE_STEPS = 64; // per half turn
const ARCTANGENT_STEPS = 16; // from 0 to 1
const EXP_STEPS = 32; // per doubling
const LOG_STEPS = 64; // per unit
const LOG_FIRST = 45; // the steps nearest to the square roots of 1/2 and 2
const LOG_LAST = 91;
const INVERSE_PI_WORDS = 40;

/** Heads on these grids add without rounding: sines stay under 2, angles under 4, logarithms under 1024. */
const SINE_PLACES = 52;
const ANGLE_PLACES = 50;
const LOG_PLACES = 42;

/** Series leave noise in the last few of our bits, where the true value may be exactly zero. */
const TRUSTED_PLACES = 300;

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);
const square = (x: Real): Real => multiply(x, x);
const split = (x: Real, head = roundToBits(x, 53)): Real[] => [head, x - head];
const splitAt = (x: Real, places: number): Real[] => split(x, roundToPlaces(x, places));

function hexDouble(x: Real): string {
  const value = roundToBits(roundToPlaces(x, TRUSTED_PLACES), 53);
  if (value === 0n) return '0.0';
  const length = real.bitLength(value);
  const fraction = (real.magnitude(value) >> (length - 53n)).toString(16).slice(1);
  return `${value < 0n ? '-' : ''}0x1.${fraction}p${length - 1n - real.FRACTION_BITS}`;
}

const define = (name: string, x: Real): string => `#define ${name} (${hexDouble(x)})`;
const definePair = (name: string, [head, tail]: Real[]): string[] => [
  define(`${name}_HEAD`, head),
  define(`${name}_TAIL`, tail),
];
const definePolynomial = (name: string, coefficients: Real[]): string[] =>
  coefficients.map((coefficient, power) => define(`${name}_${power}`, coefficient));

function trigonometricConstants(): string[] {
  const reach = square(PI / BigInt(2 * SINE_STEPS));
  const sine = (z: Real): Real => -series(-z, (n) => inverseFactorial(2 * n + 3));
  const sineOverAngle = (z: Real): Real => ONE + multiply(z, sine(z));
  const cosine = (z: Real): Real => -series(-z, (n) => inverseFactorial(2 * n + 2));
  const arctangent = (z: Real): Real => -series(-z, (n) => ratio(1, 2 * n + 3));
  return [
    `#define SINE_STEPS ${SINE_STEPS}`,
    define('INVERSE_PI', divide(ONE, PI)),
    '// The head has 27 bits, so its product with a count of steps under 2^26 is exact.',
    ...definePair('HALF_TURN', split(PI, roundToBits(PI, 27))),
    '// sin r = r + r^3 SIN(r^2) and cos r = 1 + r^2 COS(r^2), within half a step of zero.',
    ...definePolynomial('SIN', fit(sine, 0n, reach, 3)),
    ...definePolynomial('COS', fit(cosine, 0n, reach, 3)),
    '// sin r is r ESTIMATE(r^2) to 43 bits, within a quarter turn of zero.',
    ...definePolynomial('ESTIMATE', fit(sineOverAngle, 0n, square(PI / 2n), 7)),
    '',
    `#define ARCTANGENT_STEPS ${ARCTANGENT_STEPS}`,
    ...definePair('QUARTER_TURN', splitAt(PI / 2n, ANGLE_PLACES)),
    '// atan u = u + u^3 ATAN(u^2), within half a step of zero.',
    ...definePolynomial('ATAN', fit(arctangent, 0n, square(ratio(1, 2 * ARCTANGENT_STEPS)), 4)),
  ];
}

function exponentialConstants(): string[] {
  const step = LN2 / BigInt(EXP_STEPS);
  const exponential = (r: Real): Real => series(r, (n) => inverseFactorial(n + 2));
  const logarithm = (z: Real): Real => series(z, (n) => ratio(2, 2 * n + 3));
  return [
    `#define EXP_STEPS ${EXP_STEPS}`,
    define('EXP_STEPS_PER_UNIT', divide(ONE, step)),
    '// The head has 37 bits, so its product with a count under 2^16 is exact.',
    ...definePair('EXP_STEP', split(step, roundToBits(step, 37))),
    '// exp r = 1 + r + r^2 EXP(r), within half a step of zero.',
    ...definePolynomial('EXP', fit(exponential, -step / 2n, step / 2n, 5)),
    '',
    `#define LOG_STEPS ${LOG_STEPS}`,
    `#define LOG_FIRST_STEP ${LOG_FIRST}`,
    ...definePair('LN2', splitAt(LN2, LOG_PLACES)),
    ...definePair('INVERSE_LN2', split(divide(ONE, LN2))),
    '// log((1 + s) / (1 - s)) = 2s + s^3 LOG(s^2), for the s that half a step can give.',
    ...definePolynomial('LOG', fit(logarithm, 0n, square(ratio(1, 4 * LOG_FIRST - 1)), 4)),
  ];
}

interface Table {
  readonly comment: string;
  readonly declaration: string;
  readonly rows: string[];
}

function table(comment: string, name: string, rows: Real[][]): Table {
  return {
    comment,
    declaration: `const double ${name}[${rows.length}][${rows[0].length}]`,
    rows: rows.map((row) => `{${row.map(hexDouble).join(', ')}}`),
  };
}

function inversePiTable(): Table {
  const bits = divide(ONE, PI) >> (real.FRACTION_BITS - BigInt(32 * (INVERSE_PI_WORDS - 3)));
  const words = bits
    .toString(16)
    .padStart(8 * INVERSE_PI_WORDS, '0')
    .match(/.{8}/g)!;
  return {
    comment: 'The bits of 1/pi, highest first, with the binary point after the third word.',
    declaration: `const uint32_t rt_inverse_pi_words[${INVERSE_PI_WORDS}]`,
    rows: range(0, INVERSE_PI_WORDS / 8 - 1).map(
      (row) => `0x${words.slice(8 * row, 8 * row + 8).join(', 0x')}`,
    ),
  };
}

function tables(): Table[] {
  const sines = range(-SINE_STEPS / 2, SINE_STEPS / 2 - 1).map((step) => {
    const angle = (PI * BigInt(step)) / BigInt(SINE_STEPS);
    return [...splitAt(real.sin(angle), SINE_PLACES), real.cos(angle) - ONE];
  });
  const arctangents = range(0, ARCTANGENT_STEPS).map((step) =>
    splitAt(real.atan(ratio(step, ARCTANGENT_STEPS)), ANGLE_PLACES),
  );
  const powers = range(0, EXP_STEPS - 1).map((step) =>
    split(real.exp(multiply(LN2, ratio(step, EXP_STEPS)))),
  );
  const logs = range(LOG_FIRST, LOG_LAST).map((step) =>
    splitAt(real.log(ratio(step, LOG_STEPS)), LOG_PLACES),
  );
  return [
    table('Head and tail of sin a, then cos a - 1, for each step a from -pi/2.', 'rt_sine_table', sines),
    table('Head and tail of atan(i / ARCTANGENT_STEPS).', 'rt_arctangent_table', arctangents),
    table('Head and tail of 2^(i / EXP_STEPS).', 'rt_exp_table', powers),
    table('Head and tail of log((LOG_FIRST_STEP + i) / LOG_STEPS).', 'rt_log_table', logs),
    inversePiTable(),
  ];
}

/** The generated files, by their path from the project's root. */
export function deriveCoefficients(): Record<string, string> {
  const banner = ['// Written by scripts/derive-coefficients.ts; do not edit.', '// clang-format off'];
  const all = tables();
  const header = [
    ...banner,
    '#ifndef RETICK_MATH_COEFFICIENTS_H\n#define RETICK_MATH_COEFFICIENTS_H\n\n#include <stdint.h>\n',
    ...trigonometricConstants(),
    '',
    ...exponentialConstants(),
    ...all.map(({ comment, declaration }) => `\n// ${comment}\nextern ${declaration};`),
    '\n#endif',
  ];
  const source = [
    ...banner,
    '#include "coefficients.h"',
    ...all.map(
      ({ declaration, rows }) => `\n${declaration} = {\n${rows.map((row) => `    ${row},\n`).join('')}};`,
    ),
  ];
  return {
    'src/math/coefficients.h': `${header.join('\n')}\n`,
    'src/math/coefficients.c': `${source.join('\n')}\n`,
  };
}
