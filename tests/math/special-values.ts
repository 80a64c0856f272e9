const MAGNITUDES = [
  ...[0, Number.MIN_VALUE, 2 ** -1022, 1e-200, 1e-20, 0.5, 1 - 2 ** -53, 1, 1 + 2 ** -52, 1.5, 2, 3, 10],
  ...[Math.PI / 2, Math.PI, 709.9, 745, 1075, 2 ** 22, 2 ** 52 + 1, 2 ** 53 - 1, 2 ** 53, 2 ** 63, 1e200],
  ...[Number.MAX_VALUE, Infinity],
];

/** The arguments at which functions change their behaviour or their method. */
export const SPECIAL_VALUES: readonly number[] = [NaN, ...MAGNITUDES, ...MAGNITUDES.map((x) => -x)];

export const SPECIAL_PAIRS = SPECIAL_VALUES.flatMap((a) => SPECIAL_VALUES.map((b) => [a, b] as const));
