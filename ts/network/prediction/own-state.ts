import type { CoreOverlay, Values } from '../../../bindings/replication/overlay.js';

/** An entity that the player owns. It stays the same object while its row and its handle change. */
export class OwnEntity {
  /** Set until the referee has made the entity too. */
  birth: Birth | undefined;

  constructor(
    public handle: bigint,
    public row: number,
  ) {}
}

export interface Birth {
  readonly tick: number;
  /** The entity's values at the end of that tick. */
  readonly bytes: Uint8Array;
  readonly version: number;
  /** A correction has undone it, and it has not come back yet. */
  isLost: boolean;
}

/** Any other entity goes by its handle. */
export type Reference = OwnEntity | bigint;

/** All that the player owns at the end of one tick, as far as it is sent to that player. */
export interface OwnState {
  readonly entities: ReadonlyMap<OwnEntity, Values<Reference>>;
  readonly player: Values<Reference>;
}

export function handleOf(reference: Reference): bigint {
  return typeof reference === 'bigint' ? reference : reference.handle;
}

export function countDifferences(a: Uint8Array, b: Uint8Array): number {
  let count = Math.abs(a.length - b.length);
  for (let at = Math.min(a.length, b.length); at-- > 0;) if (a[at] !== b[at]) count++;
  return count;
}

export function sameValues(a: Values<Reference>, b: Values<Reference>): boolean {
  return (
    a.references.length === b.references.length &&
    countDifferences(a.bytes, b.bytes) === 0 &&
    a.references.every((reference, place) => handleOf(reference) === handleOf(b.references[place]))
  );
}

type Incidental = CoreOverlay['incidental'];

function essenceOf(values: Values<Reference>, { start, end, referenceCount }: Incidental): Values<Reference> {
  if (start === end && referenceCount === 0) return values;
  return {
    bytes: values.bytes.slice().fill(0, start, end),
    references: values.references.slice(referenceCount),
  };
}

export function sameState(a: OwnState, b: OwnState, incidental: Incidental): boolean {
  if (a.entities.size !== b.entities.size || !sameValues(a.player, b.player)) return false;
  for (const [entity, values] of a.entities) {
    const other = b.entities.get(entity);
    if (!other || !sameValues(essenceOf(values, incidental), essenceOf(other, incidental))) return false;
  }
  return true;
}
