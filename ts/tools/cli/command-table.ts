import type { Command } from './command.js';

interface CommandEntry {
  readonly summary: string;
  /** Commands load on demand, so that none pays for another's dependencies. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, CommandEntry> = {
  create: { summary: 'Start a new online game', load: () => import('./commands/create.js') },
  codegen: { summary: 'Generate typed classes from a schema', load: () => import('./commands/codegen.js') },
  build: { summary: 'Compile systems written in C', load: () => import('./commands/build.js') },
  relay: { summary: 'Run a relay server', load: () => import('./commands/relay.js') },
  replay: { summary: 'Describe a replay, or verify it', load: () => import('./commands/replay.js') },
  explain: { summary: 'Say what a desync report shows', load: () => import('./commands/explain.js') },
};
