// The systems that the page runs too, for its own explorer and sparks. The others are not in its bundle.
import { SparkSystem } from './systems/sparks.js';
import { WalkSystem } from './systems/walk.js';

export const predictedSystems = [WalkSystem, SparkSystem];
