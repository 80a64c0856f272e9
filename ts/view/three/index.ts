export { EntityInstances, type EntityInstancesOptions } from './entity-instances.js';
export { EntityViews, type EntityViewsOptions } from './entity-views.js';
export { disposeView } from './ownership.js';
