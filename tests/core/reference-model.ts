// The entity model in its plainest form, to hold the core against. It is plain data, so a save is a clone.

export interface ModelEntity {
  health?: number;
  /** A weak reference, as row and version. */
  link?: [row: number, version: number];
  item?: number;
  retains: number;
  wasOwned: boolean;
}

type Snapshot = Map<number, [version: number, health: number]>;
type Changes = Record<'added' | 'modified' | 'removed', Set<number>>;

export interface Model {
  readonly entities: Map<number, ModelEntity>;
  readonly versions: number[];
  readonly freed: Set<number>;
  lastBoundary: Snapshot;
  /** What a system's cursor has yet to read. */
  readonly unread: Changes;
}

export const SHARDS = [5, 31, 4];

const noChanges = (): Changes => ({ added: new Set(), modified: new Set(), removed: new Set() });

export const emptyModel = (): Model => ({
  entities: new Map(),
  versions: [],
  freed: new Set(),
  lastBoundary: new Map(),
  unread: noChanges(),
});

export const ascending = (rows: Iterable<number>): number[] => [...rows].sort((a, b) => a - b);

export function create(model: Model, shard: number): number {
  const first = SHARDS.slice(0, shard).reduce((a, b) => a + b, 0);
  for (let row = first; row < first + SHARDS[shard]; row++) {
    if (model.entities.has(row) || model.freed.has(row)) continue;
    model.entities.set(row, { retains: 0, wasOwned: false });
    model.versions[row] = (model.versions[row] ?? 0) + 1;
    return row;
  }
  return -1;
}

export function strongCount(model: Model, row: number): number {
  const owners = [...model.entities.values()].filter(({ item }) => item === row).length;
  return owners + (model.entities.get(row)?.retains ?? 0);
}

export function remove(model: Model, row: number): void {
  if (model.entities.delete(row)) model.freed.add(row);
}

export function linkOf(model: Model, row: number): number {
  const [target, version] = model.entities.get(row)?.link ?? [-1, 0];
  return model.entities.has(target) && model.versions[target] === version ? target : -1;
}

export function snapshot(model: Model): Snapshot {
  const withHealth = [...model.entities].filter(([, { health }]) => health !== undefined);
  return new Map(withHealth.map(([row, { health }]) => [row, [model.versions[row], health!]]));
}

/** Adds what differs between two snapshots to some changes. */
export function compare(before: Snapshot, now: Snapshot, changes = noChanges()): Changes {
  for (const [row, [version]] of before) {
    if (now.get(row)?.[0] === version) continue;
    changes.added.delete(row);
    changes.modified.delete(row);
    changes.removed.add(row);
  }
  for (const [row, [version, health]] of now) {
    if (before.get(row)?.[0] !== version) changes.added.add(row);
    if (before.get(row)?.[0] !== version || before.get(row)?.[1] !== health) changes.modified.add(row);
  }
  return changes;
}

export function crossBoundary(model: Model): void {
  for (;;) {
    const orphan = [...model.entities].find(
      ([row, { wasOwned }]) => wasOwned && strongCount(model, row) === 0,
    );
    if (!orphan) break;
    remove(model, orphan[0]);
  }
  model.freed.clear();
  compare(model.lastBoundary, snapshot(model), model.unread);
  model.lastBoundary = snapshot(model);
}

export function relations(model: Model): number[][] {
  const [pairs, unmatched, conflicts]: number[][] = [[], [], []];
  for (const row of ascending(model.entities.keys())) {
    if (!model.entities.get(row)?.link) continue;
    const target = linkOf(model, row);
    if (!model.entities.get(target)?.link) unmatched.push(row);
    else if (linkOf(model, target) !== row) conflicts.push(row, target, linkOf(model, target));
    else if (row <= target) pairs.push(row, target);
  }
  return [pairs, unmatched, conflicts];
}
