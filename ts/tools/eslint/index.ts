import type { Linter, Rule } from 'eslint';
import { noExponentOperator } from './rules/no-exponent-operator.js';
import { noExternalState } from './rules/no-external-state.js';
import { noForIn } from './rules/no-for-in.js';
import { noInexactMath } from './rules/no-inexact-math.js';
import { noSystemState } from './rules/no-system-state.js';
import { noUnorderedPrng } from './rules/no-unordered-prng.js';
import { noUnseededRandom } from './rules/no-unseeded-random.js';
import { noWallClock } from './rules/no-wall-clock.js';
import { requireFiniteInput } from './rules/require-finite-input.js';
import { requirePreviousPosition } from './rules/require-previous-position.js';
import { requireSortComparator } from './rules/require-sort-comparator.js';

export interface RetickEslintPlugin {
  readonly meta: { readonly name: string };
  readonly rules: Record<string, Rule.RuleModule>;
  /** Flat configs without `files`: apply them to simulation code only. */
  readonly configs: Record<'recommended' | 'all', Linter.Config>;
}

const recommended = {
  'no-exponent-operator': noExponentOperator,
  'no-external-state': noExternalState,
  'no-for-in': noForIn,
  'no-inexact-math': noInexactMath,
  'no-system-state': noSystemState,
  'no-unordered-prng': noUnorderedPrng,
  'no-unseeded-random': noUnseededRandom,
  'no-wall-clock': noWallClock,
  'require-previous-position': requirePreviousPosition,
  'require-sort-comparator': requireSortComparator,
};

// The input codec already turns NaN and Infinity into 0, so checking again is a choice.
const all = { ...recommended, 'require-finite-input': requireFiniteInput };

function configOf(name: string, rules: object): Linter.Config {
  return {
    name: `retick/${name}`,
    plugins: {
      get retick() {
        return retick;
      },
    },
    rules: Object.fromEntries(Object.keys(rules).map((rule) => [`retick/${rule}`, 'error'])),
  };
}

export const retick: RetickEslintPlugin = {
  meta: { name: 'retick' },
  rules: all,
  configs: { recommended: configOf('recommended', recommended), all: configOf('all', all) },
};

export default retick;
