// Preloaded by the npm scripts, so that each works in a fresh clone: installs the npm dependencies, teaches
// Node to load TypeScript, and writes the generated files.
await import('./install.js');
await import('tsx');
await import('./generate.ts');
