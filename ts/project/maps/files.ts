import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { imageMeta } from 'image-meta';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { printable, quote } from '../../../schema/problems.js';
import type { Picture } from '../../simulation/maps/art.js';
import { Entry, isFields, type SourceFile } from './entry.js';
import { KNOWN_KEYS } from './known-keys.js';
import { BUDGETS, MAX_IMAGE_SIDE } from './limits.js';
import { fieldsOfXml } from './xml.js';

/** Those that browsers show. */
const IMAGE_TYPES = ['png', 'jpg', 'gif', 'webp', 'avif', 'bmp', 'svg'];
/** An image's size is in its head, after at most its metadata. */
const IMAGE_HEAD_BYTES = 4 * 2 ** 20;
const MAX_WARNINGS = 16;
/** A path from a root or a drive, or a URL. */
const ABSOLUTE = /^(\/|[a-z][a-z\d+.-]*:)/i;

/** A path that `file` holds, from the map's folder. */
export function fromMapFolder(file: SourceFile, written: string): string {
  const path = written.replaceAll('\\', '/');
  return ABSOLUTE.test(path) ? path : posix.join(file.folder, path);
}

/** The file that an entry names under `key`. */
export function pathIn(entry: Entry, key: string): string {
  return resolve(dirname(entry.file.path), entry.text(key).replaceAll('\\', '/'));
}

/** Reads the files of one map, each once, and holds them to the limits together. */
export class MapFiles {
  readonly images: { readonly path: string; readonly colorKey: number }[] = [];
  /** By the key that each is about. */
  readonly warnings = new Map<string, string>();
  private readonly left = { ...BUDGETS };
  private readonly documents = new Map<string, Entry>();
  private readonly pictures = new Map<string, Picture>();

  /** `onSource` hears of a file before it is opened, so of one that is missing too. */
  constructor(private readonly onSource: (path: string) => void) {}

  spend(budget: keyof typeof BUDGETS, amount: number, on: Entry): void {
    this.left[budget] -= amount;
    if (this.left[budget] < 0) on.refuse(`The map is past the limit of ${BUDGETS[budget]} ${budget}.`);
  }

  map(path: string): Entry {
    return this.ofType('map', { path, folder: '.' });
  }

  /** The tileset or template that `entry` names under `key`. */
  linked(entry: Entry, key: string, type: 'tileset' | 'template'): Entry {
    const folder = posix.dirname(fromMapFolder(entry.file, entry.text(key)));
    return this.ofType(type, { path: pathIn(entry, key), folder }, entry);
  }

  /** XML or JSON, whatever the file's name. A list at the top of the JSON is given as `objecttypes`. */
  document(file: SourceFile, namedBy?: Entry): Entry {
    const known = this.documents.get(file.path);
    if (known) return known;
    const blank: Entry = new Entry({}, file);
    this.spend('bytes of XML and JSON', this.sizeOf(file.path, namedBy ?? blank), blank);
    const bytes = readFileSync(file.path);
    if (bytes.length === 0) blank.refuse('The file is empty.');
    let fields: unknown;
    try {
      const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes).trim();
      fields = text.startsWith('<') ? fieldsOfXml(text) : JSON.parse(text);
    } catch (error) {
      const reason = error instanceof RangeError ? 'It nests too deeply' : (error as Error).message;
      blank.refuse(`This is not XML or JSON as Tiled writes it. ${printable(reason)}.`);
    }
    const entry = new Entry(isFields(fields) ? fields : { objecttypes: fields }, file);
    this.documents.set(file.path, entry);
    return entry;
  }

  /** The whole of the image that a tileset, a tile or a layer names, if it names one. */
  picture(entry: Entry): Picture | undefined {
    if (entry.flag('embedded') || entry.text('image').startsWith('data:'))
      entry.refuse('An image inside the file is not supported. Save it as a file of its own.');
    if (entry.text('image') === '') return undefined;
    const image = { path: pathIn(entry, 'image'), colorKey: entry.color('transparentcolor')?.rgb ?? -1 };
    const key = `${image.colorKey} ${image.path}`;
    const picture = this.pictures.get(key) ?? {
      ...this.measureImage(image.path, entry),
      image: this.images.push(image) - 1,
    };
    this.pictures.set(key, picture);
    return picture;
  }

  private ofType(type: string, file: SourceFile, namedBy?: Entry): Entry {
    const entry = this.document({ ...file, inspect: (inner) => this.warnOfUnknownKeys(inner) }, namedBy);
    const found = entry.has('objecttypes') ? 'list' : entry.text('type', type);
    return found === type ? entry : entry.refuse(`This should be a ${type}, and is a ${quote(found)}.`);
  }

  /** Tiled asks readers to pass over what they do not know, so that it can add to its formats. */
  private warnOfUnknownKeys(entry: Entry): void {
    for (const key of Object.keys(entry.fields)) {
      if (KNOWN_KEYS.has(key) || this.warnings.has(key) || this.warnings.size === MAX_WARNINGS) continue;
      this.warnings.set(
        key,
        entry.describe(`Retick does not know ${quote(key)}, and reads the map without it.`),
      );
    }
  }

  private sizeOf(path: string, namedBy: Entry): number {
    this.spend('files', 1, namedBy);
    if (path.includes('\0')) namedBy.refuse(`${quote(path)} is no path.`);
    this.onSource(path);
    try {
      const stats = statSync(path);
      if (stats.isFile()) return stats.size;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT') namedBy.refuse(`Cannot read ${path}: ${message}`);
    }
    return namedBy.refuse(`There is no file ${path}.`);
  }

  private measureImage(path: string, namedBy: Entry): Omit<Picture, 'image'> {
    const head = new Uint8Array(Math.min(this.sizeOf(path, namedBy), IMAGE_HEAD_BYTES));
    const descriptor = openSync(path, 'r');
    try {
      readSync(descriptor, head);
    } finally {
      closeSync(descriptor);
    }
    const { type = '', width = 0, height = 0 } = metaOf(head);
    if (!IMAGE_TYPES.includes(type) || width * height === 0)
      namedBy.refuse(`${path} is not an image that a browser shows: ${IMAGE_TYPES.join(', ')}.`);
    if (Math.max(width, height) > MAX_IMAGE_SIDE)
      namedBy.refuse(`${path} is ${width} by ${height} pixels, and the limit is ${MAX_IMAGE_SIDE} a side.`);
    return { x: 0, y: 0, width, height };
  }
}

function metaOf(head: Uint8Array): Partial<ReturnType<typeof imageMeta>> {
  try {
    return imageMeta(head);
  } catch {
    return {};
  }
}
