import { defineConfig } from 'eslint/config';
import retick from 'retick/eslint';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', '**/gen'] },
  typescript.configs.recommended,
  // The usual causes of a desync. They are allowed outside the simulation.
  { ...retick.configs.recommended, files: ['src/game/**/*.ts'] },
);
