/** Real numbers in binary fixed point, with enough bits for every constant the math kernels use. */
export type Real = bigint;

export const FRACTION_BITS = 1400n;
export const ONE: Real = 1n << FRACTION_BITS;

export const ratio = (numerator: number, denominator = 1): Real =>
  (BigInt(numerator) * ONE) / BigInt(denominator);
export const multiply = (a: Real, b: Real): Real => (a * b) / ONE;
export const divide = (a: Real, b: Real): Real => (a * ONE) / b;
export const magnitude = (a: Real): Real => (a < 0n ? -a : a);

/** The sum of `coefficient(n) * x^n` over n = 0, 1, 2, …, for terms that shrink to nothing. */
export function series(x: Real, coefficient: (n: number) => Real): Real {
  let sum = 0n;
  for (let n = 0, power = ONE; ; n++, power = multiply(power, x)) {
    const term = multiply(coefficient(n), power);
    if (term === 0n) return sum;
    sum += term;
  }
}

const factorials = [1n];
export function inverseFactorial(n: number): Real {
  while (factorials.length <= n) factorials.push(factorials.at(-1)! * BigInt(factorials.length));
  return ONE / factorials[n];
}

export const exp = (x: Real): Real => series(x, inverseFactorial);
export const cos = (x: Real): Real => series(-multiply(x, x), (n) => inverseFactorial(2 * n));
export const sin = (x: Real): Real =>
  multiply(
    x,
    series(-multiply(x, x), (n) => inverseFactorial(2 * n + 1)),
  );

/** Euler's series, which still converges quickly at 1. */
export function atan(x: Real): Real {
  const square = multiply(x, x);
  const shrink = divide(square, ONE + square);
  let sum = 0n;
  for (let n = 1n, term = divide(x, ONE + square); term !== 0n; n++) {
    sum += term;
    term = (multiply(term, shrink) * 2n * n) / (2n * n + 1n);
  }
  return sum;
}

export function log(x: Real): Real {
  const s = divide(x - ONE, x + ONE);
  return multiply(
    2n * s,
    series(multiply(s, s), (n) => ratio(1, 2 * n + 1)),
  );
}

export const PI: Real = 4n * atan(ONE);
export const LN2: Real = log(2n * ONE);

function dropBits(x: Real, count: bigint): Real {
  if (x < 0n) return -dropBits(-x, count);
  return count <= 0n ? x : ((x + (1n << (count - 1n))) >> count) << count;
}

export const bitLength = (x: Real): bigint => BigInt(magnitude(x).toString(2).length);

/** The nearest number with `bits` significant bits; 53 gives the nearest double. */
export const roundToBits = (x: Real, bits: number): Real => dropBits(x, bitLength(x) - BigInt(bits));

/** The nearest multiple of 2^-`places`. */
export const roundToPlaces = (x: Real, places: number): Real => dropBits(x, FRACTION_BITS - BigInt(places));

/**
 * The coefficients, lowest first, of the polynomial that meets `f` at the Chebyshev nodes of [`from`, `to`].
 * On intervals as short as ours it is as good as the minimax polynomial.
 */
export function fit(f: (x: Real) => Real, from: Real, to: Real, count: number): Real[] {
  const nodes = Array.from({ length: count }, (_, i) => {
    const position = cos((PI * BigInt(2 * i + 1)) / BigInt(2 * count));
    return (from + to + multiply(to - from, position)) / 2n;
  });
  const coefficients = nodes.map(f);
  // Newton's divided differences, then their expansion into powers of x.
  for (let order = 1; order < count; order++) {
    for (let i = count - 1; i >= order; i--) {
      coefficients[i] = divide(coefficients[i] - coefficients[i - 1], nodes[i] - nodes[i - order]);
    }
  }
  for (let node = count - 2; node >= 0; node--) {
    for (let i = node; i < count - 1; i++) coefficients[i] -= multiply(nodes[node], coefficients[i + 1]);
  }
  return coefficients;
}
