// The one Rapier that `physics3d` runs on. Another version neither reads its bytes nor gives its results.
export const RAPIER_PACKAGE = '@dimforge/rapier3d-deterministic-compat';
export const RAPIER_VERSION = '0.21.0';
