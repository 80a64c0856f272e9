export type { Point } from '../../../bindings/navigation/arguments.js';
export { Crowd, UnitStatus } from '../../../bindings/navigation/crowd.js';
export { FlowField } from '../../../bindings/navigation/flow-field.js';
export { NavGrid, type Path, type PathOptions } from '../../../bindings/navigation/nav-grid.js';
export { type MapCostOptions, writeMapCosts } from './map-costs.js';
export { type CrowdOptions, type NavGridOptions, Navigation } from './navigation.js';
