import type { GameRules } from './options.js';

/** 16 hex digits that name the code of a game's rules. Undefined if the tool that built them did not say. */
export function rulesIdOf(_rules: GameRules): string | undefined {
  return undefined;
}
