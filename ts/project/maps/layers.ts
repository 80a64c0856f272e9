import type { LayerArt } from '../../simulation/maps/art.js';
import type { LayerBase, MapLayer } from '../../simulation/maps/model.js';
import type { Entry } from './entry.js';
import type { MapFiles } from './files.js';
import { MAX_NESTING } from './limits.js';
import { opacityOf } from './objects.js';
import type { PropertyReader } from './properties.js';

const KINDS = { tilelayer: 'tiles', objectgroup: 'objects', imagelayer: 'image', group: 'group' } as const;

/** What every kind of layer has. */
export interface LayerHead {
  readonly entry: Entry;
  readonly kind: MapLayer['kind'];
  readonly base: LayerBase;
  readonly art: LayerArt;
}

/** Each layer of a map, from back to front, with what its groups hand down. */
export function listLayers(map: Entry, files: MapFiles, properties: PropertyReader): LayerHead[] {
  const heads: LayerHead[] = [];
  function addAll(holder: Entry, group: number, depth: number): void {
    if (depth > MAX_NESTING) holder.refuse(`Groups may nest ${MAX_NESTING} deep.`);
    for (const entry of holder.list('layers', 'layer')) {
      files.spend('layers', 1, entry);
      const head = headOf(entry, group, group < 0 ? undefined : heads[group], properties);
      heads.push(head);
      if (head.kind === 'group') addAll(entry, heads.length - 1, depth + 1);
    }
  }
  addAll(map, -1, 0);
  return heads;
}

function headOf(
  entry: Entry,
  group: number,
  outer: LayerHead | undefined,
  properties: PropertyReader,
): LayerHead {
  const kind = KINDS[entry.choice('type', Object.keys(KINDS) as (keyof typeof KINDS)[])];
  // Before Tiled 0.15 these placed an image, in pixels.
  if (kind !== 'image' && (entry.measure('x') !== 0 || entry.measure('y') !== 0))
    entry.refuse('A position in tiles is not supported. Give the layer an offset.');
  const name = entry.text('name');
  const visible = entry.flag('visible', true);
  const { rgb, alpha } = entry.color('tintcolor') ?? { rgb: 0xffffff, alpha: 1 };
  const base = {
    name,
    path: outer ? `${outer.base.path}/${name}` : name,
    group,
    ...properties.described('layer', [entry]),
    visible: visible && (outer?.base.visible ?? true),
    x: (outer?.base.x ?? 0) + entry.measure('offsetx', entry.measure('x')),
    y: (outer?.base.y ?? 0) + entry.measure('offsety', entry.measure('y')),
  };
  const art = {
    visible,
    tint: { rgb, alpha: alpha * opacityOf(entry) },
    blendMode: entry.choice('mode', ['normal', 'add', 'multiply', 'screen']),
    parallaxX: (outer?.art.parallaxX ?? 1) * entry.measure('parallaxx', 1),
    parallaxY: (outer?.art.parallaxY ?? 1) * entry.measure('parallaxy', 1),
  };
  return { entry, kind, base, art };
}
