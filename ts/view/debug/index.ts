export { DevPlayer, type DevPlayerOptions } from './dev-player/dev-player.js';
export { DebugPanel, type DebugPanelOptions } from './panel/debug-panel.js';
export type { DebugCamera } from './panel/physics.js';
export { describeDesync } from './describe-desync.js';
export { ReplayViewer, type ReplayView, type ReplayViewerOptions } from './viewer/replay-viewer.js';
