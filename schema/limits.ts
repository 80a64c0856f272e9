/** What one schema may hold. The first ten are the capacities of the C core. */
export const LIMITS = {
  components: 1024,
  inputs: 256,
  signals: 1024,
  fieldsPerRecord: 256,
  fields: 8192,
  arrayLength: 4096,
  payloadBytes: 1024,
  inputBytes: 16_384,
  tableRows: 4_194_304,
  gridCells: 4_194_304,
  collections: 1024,
  singletons: 1024,
  playerResources: 1024,
  tables: 1024,
  outsideState: 64,
  outsideBytes: 16_000_000,
  grids: 256,
  filters: 1024,
  enums: 1024,
  enumMembers: 256,
  structs: 256,
  structNesting: 4,
  pathLength: 127,
  formerPaths: 80,
  opaqueBytes: 65_535,
  nameLength: 63,
  formerNames: 8,
  textLength: 1024,
  fileBytes: 1_048_576,
  nesting: 16,
  expandedValues: 1_000_000,
  problems: 200,
} as const;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}
