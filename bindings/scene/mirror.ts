import { type ComponentSchema, fieldBytes, type FieldSchema } from '../../schema/model.js';
import { type CoreExports, rt_run, rt_type, rt_upload_plan } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';

/** What one GPU buffer should hold, and which of its rows it does not hold yet. */
export class BufferImage {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly dirty: Uint32Array;

  constructor(
    core: Core,
    readonly label: string,
    readonly stride: number,
  ) {
    this.bytes = new Uint8Array(
      core.buffer,
      core.allocScratch(core.rowCount * stride),
      core.rowCount * stride,
    );
    this.dirty = newRowSet(core);
  }
}

export interface FieldImage {
  readonly name: string;
  readonly image: BufferImage;
  /** Bytes from the start of a row. */
  readonly offset: number;
}

interface ShadowedField extends FieldImage {
  readonly once: boolean;
  readonly type: number;
  readonly length: number;
  readonly bytes: number;
  readonly column: number;
  /** The image itself, unless the field is packed with others. */
  readonly shadow: number;
  readonly changed: number;
}

function newRowSet(core: Core): Uint32Array {
  const words = Math.ceil(core.rowCount / 32);
  return new Uint32Array(core.buffer, core.allocScratch(words * 4), words);
}

/** The offsets and size that C would give a struct of these fields. */
function packedLayout(fields: readonly FieldSchema[]): { offsets: number[]; stride: number } {
  const alignments = fields.map(({ type }) => (type === 'float64' ? 8 : 4));
  let end = 0;
  const offsets = fields.map((field, i) => {
    const offset = Math.ceil(end / alignments[i]) * alignments[i];
    end = offset + fieldBytes(field);
    return offset;
  });
  const widest = Math.max(...alignments);
  return { offsets, stride: Math.ceil(end / widest) * widest };
}

/** `retick/mirror.h`, for the GPU fields of one component. */
export class ComponentImage {
  readonly versions: BufferImage;
  readonly images: readonly BufferImage[];
  /** One past the highest row that had the component at the last scan. */
  rowCount = 0;
  /** One past the highest row that the last scan can have dirtied. */
  scannedRows = 0;
  private readonly shadowed: readonly ShadowedField[];
  private readonly packed: boolean;
  private readonly touched: Uint32Array;
  private readonly extents: Uint32Array;
  private readonly native: CoreExports;

  constructor(
    private readonly core: Core,
    readonly component: number,
  ) {
    const record: ComponentSchema = core.schema.components[component];
    const fields = record.fields.filter(({ gpu }) => gpu);
    const layout = record.gpuLayout === 'packed' ? packedLayout(fields) : undefined;
    const shared = layout && new BufferImage(core, record.name, layout.stride);
    this.native = core.exports;
    this.packed = shared !== undefined;
    this.versions = new BufferImage(core, `${record.name} versions`, 4);
    this.touched = newRowSet(core);
    this.extents = new Uint32Array(core.settings.shards.length);
    this.shadowed = fields.map((field, i) => {
      const bytes = fieldBytes(field);
      const image = shared ?? new BufferImage(core, `${record.name}.${field.name}`, bytes);
      return {
        name: field.name,
        image,
        offset: layout?.offsets[i] ?? 0,
        once: field.gpu === 'once',
        type: rt_type[field.type],
        length: field.length ?? 1,
        bytes,
        column: core.columnAddress(component, record.fields.indexOf(field)),
        shadow: shared ? core.allocScratch(core.rowCount * bytes) : image.bytes.byteOffset,
        changed: image.dirty.byteOffset,
      };
    });
    this.images = [...new Set(this.shadowed.map(({ image }) => image)), this.versions];
  }

  get fields(): readonly FieldImage[] {
    return this.shadowed;
  }

  /** Has the next scan compare a row's `once` fields. */
  touch(row: number): void {
    this.touched[row >>> 5] |= 1 << (row & 31);
  }

  /** What `rowCount` would be after a scan. */
  measure(): number {
    let rows = 0;
    for (let shard = 0, first = 0; shard < this.extents.length; first += this.core.settings.shards[shard++]) {
      const extent = this.extentIn(shard);
      if (extent > 0) rows = first + extent;
    }
    return rows;
  }

  /** Brings the images up to date. `once` fields are compared in new, emptied and touched rows, or in all. */
  scan(everything: boolean): void {
    const { core, native, extents, shadowed } = this;
    this.rowCount = this.scannedRows = 0;
    for (let shard = 0, first = 0; shard < extents.length; first += core.settings.shards[shard++]) {
      const extent = this.extentIn(shard);
      // Rows that have dropped out of the extent are zeros now, and the GPU has yet to hear it.
      const count = Math.max(extent, extents[shard]);
      extents[shard] = extent;
      if (extent > 0) this.rowCount = first + extent;
      if (count > 0) this.compare(first, count, everything);
    }
    for (let i = 0; i < shadowed.length; i++) {
      if (shadowed[i].once && !everything) this.compareMarked(shadowed[i]);
    }
    for (let i = 0; this.packed && i < shadowed.length; i++) {
      const { shadow, bytes, image, offset, changed } = shadowed[i];
      native.rt_mirror_pack(
        shadow,
        bytes,
        image.bytes.byteOffset + offset,
        image.stride,
        changed,
        this.scannedRows,
      );
    }
    this.touched.fill(0, 0, Math.ceil(this.scannedRows / 32));
  }

  private extentIn(shard: number): number {
    return this.core.exports.rt_component_extent_rows(this.core.world, this.component, shard);
  }

  private compare(first: number, count: number, everything: boolean): void {
    const { native, shadowed, versions } = this;
    this.scannedRows = first + count;
    native.rt_mirror_diff_versions(
      this.core.world,
      this.component,
      versions.bytes.byteOffset,
      first,
      count,
      versions.dirty.byteOffset,
    );
    for (let i = 0; i < shadowed.length; i++) {
      const { once, column, shadow, type, length, changed } = shadowed[i];
      if (everything || !once)
        this.core.exports.rt_diff_rows(column, shadow, type, length, first, count, changed);
    }
  }

  private compareMarked({ column, shadow, type, length, changed }: ShadowedField): void {
    const { native, scannedRows, versions, touched } = this;
    native.rt_mirror_diff_marked(
      column,
      shadow,
      type,
      length,
      versions.dirty.byteOffset,
      scannedRows,
      changed,
    );
    native.rt_mirror_diff_marked(column, shadow, type, length, touched.byteOffset, scannedRows, changed);
  }
}

/** An `rt_upload_plan`. */
export class UploadPlan {
  private readonly ranges: Uint32Array;
  private readonly counts: Uint32Array;
  private readonly native: CoreExports;

  constructor(core: Core) {
    const rangeBytes = Math.ceil(core.rowCount / 2) * rt_run.sizeof;
    const address = core.allocScratch(rt_upload_plan.ranges + rangeBytes);
    this.native = core.exports;
    this.counts = new Uint32Array(core.buffer, address, rt_upload_plan.sizeof / 4);
    this.ranges = new Uint32Array(core.buffer, address + rt_upload_plan.ranges, rangeBytes / 4);
  }

  get dirtyRows(): number {
    return this.counts[rt_upload_plan.dirty_rows_u32 / 4];
  }

  firstRowOf(range: number): number {
    return this.ranges[(range * rt_run.sizeof + rt_run.first_u32) >> 2];
  }

  rowCountOf(range: number): number {
    return this.ranges[(range * rt_run.sizeof + rt_run.count_u32) >> 2];
  }

  /** Empties an image's dirty rows into ranges, and gives the number of those. */
  take(image: BufferImage, endRow: number, gapRows: number): number {
    this.native.rt_mirror_plan(image.dirty.byteOffset, endRow, gapRows, this.counts.byteOffset);
    return this.counts[rt_upload_plan.range_count_u32 / 4];
  }
}
