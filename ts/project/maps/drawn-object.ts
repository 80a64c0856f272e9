import { quote } from '../../../schema/problems.js';
import type { MapShape } from '../../simulation/maps/model.js';
import type { Entry } from './entry.js';
import type { MapFiles } from './files.js';
import { outlineOfBox } from './geometry.js';
import { classOf } from './properties.js';

const MARKED_KINDS = ['ellipse', 'capsule', 'point'] as const;
const LISTED_KINDS = ['polygon', 'polyline', 'text'] as const;

function kindOf(entry: Entry): MapShape['kind'] | undefined {
  if (entry.has('unknownshape'))
    entry.refuse(`The shape ${quote(entry.text('unknownshape'))} is not supported.`);
  if (entry.number('gid', 0) !== 0) return 'tile';
  return MARKED_KINDS.find((kind) => entry.flag(kind)) ?? LISTED_KINDS.find((kind) => entry.has(kind));
}

/** An object as the designer drew it, on a layer or on a tile: what it does not say itself, its template does. */
export class DrawnObject {
  readonly template: Entry | undefined;
  /** The template's object, if there is one, and then its own. */
  readonly entries: readonly Entry[];
  readonly kind: MapShape['kind'];
  /** The one of those that says what kind it is. */
  readonly shapedBy: Entry;

  constructor(
    readonly entry: Entry,
    private readonly files: MapFiles,
  ) {
    this.template = entry.text('template') ? files.linked(entry, 'template', 'template') : undefined;
    const base =
      this.template && (this.template.child('object') ?? this.template.refuse('It has no object.'));
    this.entries = base ? [base, entry] : [entry];
    this.shapedBy = this.latest((each) => kindOf(each) !== undefined);
    this.kind = kindOf(this.shapedBy) ?? 'rectangle';
  }

  get name(): string {
    return this.latest((each) => each.text('name') !== '').text('name');
  }

  get class(): string {
    return classOf(
      this.latest((each) => classOf(each, 'object') !== ''),
      'object',
    );
  }

  get degrees(): number {
    return this.giving('rotation').measure('rotation');
  }

  get size(): { width: number; height: number } {
    const sized = this.latest((each) => each.measure('width') > 0 && each.measure('height') > 0);
    const [width, height] = [sized.measure('width'), sized.measure('height')];
    return width < 0 || height < 0 ? sized.refuse('Its size is negative.') : { width, height };
  }

  giving(key: string): Entry {
    return this.latest((each) => each.has(key));
  }

  /** About its own origin, and not yet turned. */
  outline(): ReturnType<typeof outlineOfBox> {
    const { kind } = this;
    if (kind !== 'point' && kind !== 'polygon' && kind !== 'polyline')
      return outlineOfBox({ x: 0, y: 0, ...this.size });
    const vertices = kind === 'point' ? undefined : this.shapedBy.list(kind, 'point');
    const points = vertices?.flatMap((point) => [point.measure('x'), point.measure('y')]) ?? [0, 0];
    this.files.spend('properties and coordinates', points.length, this.entry);
    return { x: 0, y: 0, width: 0, height: 0, rotation: 0, points };
  }

  private latest(says: (entry: Entry) => boolean): Entry {
    return this.entries.findLast(says) ?? this.entries[0];
  }
}
