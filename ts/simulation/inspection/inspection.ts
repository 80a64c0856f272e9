import type { HandleParts } from '../world/handles.js';

export interface InspectionQuery {
  /** Lists only the entities that have this component, or instead the rows of this table or the cells of this grid. */
  readonly component?: string;
  /** How many of them to pass over. */
  readonly offset?: number;
  /** The entity whose fields to show. */
  readonly entity?: number;
}

export interface InspectedRecord {
  readonly name: string;
  readonly fields: readonly { readonly name: string; readonly value: string }[];
}

export interface InspectedEntity extends HandleParts {
  readonly entity: number;
  readonly strongCount: number;
  readonly components: readonly InspectedRecord[];
}

/** A page of a world, as JSON for people to read. */
export interface Inspection {
  readonly entityCount: number;
  readonly maxEntities: number;
  readonly components: readonly { readonly name: string; readonly count: number }[];
  readonly tables: readonly { readonly name: string; readonly length: number; readonly reserve: number }[];
  readonly grids: readonly { readonly name: string; readonly width: number; readonly height: number }[];
  /** How many entities or rows the query matches, and a page of them from `offset`. */
  readonly matchCount: number;
  readonly offset: number;
  readonly page: readonly { readonly entity: number; readonly components: readonly string[] }[];
  /** In place of `page`, if the query names a table or a grid. */
  readonly rows?: readonly InspectedRecord[];
  /** Absent unless the query names a live entity. */
  readonly selected?: InspectedEntity;
  readonly singletons: readonly InspectedRecord[];
  /** The resources of each present player. */
  readonly players: readonly { readonly slot: number; readonly resources: readonly InspectedRecord[] }[];
}

export const INSPECTION_PAGE_ROWS = 50;
