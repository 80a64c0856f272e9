// Opens a glTF file for its geometry alone.
import { type Document, type GLTF, Logger, NodeIO } from '@gltf-transform/core';
import { readFile, stat } from 'node:fs/promises';
import { formatCount } from '../../../../schema/limits.js';
import { quote } from '../../../../schema/problems.js';

const MAX_BYTES = 512 * 2 ** 20;
const MAX_NODES = 100_000;
const MAX_DEPTH = 256;
const MAX_ELEMENTS = 20_000_000;
const IMAGE = /\.(png|jpe?g|webp|avif|ktx2)$/i;

/** Without these the triangles would be missing. Others concern only the looks. */
const REFUSED_EXTENSIONS = new Map([
  ['KHR_draco_mesh_compression', 'compression'],
  ['EXT_meshopt_compression', 'compression'],
  ['KHR_meshopt_compression', 'compression'],
  ['EXT_mesh_gpu_instancing', 'GPU instances'],
]);

class GeometryReader extends NodeIO {
  private bytesLeft = MAX_BYTES;

  constructor(private readonly onSource: (path: string) => void) {
    super();
    this.setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  protected override readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: 'text'): Promise<string>;
  protected override async readURI(uri: string, type: 'view' | 'text'): Promise<Uint8Array | string> {
    if (IMAGE.test(uri)) return new Uint8Array();
    if (/^[a-z]+:\/\//i.test(uri)) throw new Error(`It names ${quote(uri)}, and only local files are read`);
    this.onSource(uri);
    const stats = await stat(uri).catch(() => undefined);
    if (!stats?.isFile()) throw new Error(`There is no file ${uri}`);
    if (stats.size === 0) throw new Error(`${uri} is empty`);
    if ((this.bytesLeft -= stats.size) < 0)
      throw new Error(`It is past the limit of ${formatCount(MAX_BYTES)} bytes`);
    const bytes = await readFile(uri);
    return type === 'text' ? bytes.toString() : new Uint8Array(bytes);
  }
}

/** The library would follow a circle for ever. */
function checkTree(nodes: readonly GLTF.INode[]): void {
  if (nodes.length > MAX_NODES) throw new Error(`It has over ${formatCount(MAX_NODES)} nodes`);
  const parents = new Map<number, number>();
  nodes.forEach(({ children = [] }, parent) => {
    for (const child of children) {
      if (parents.has(child)) throw new Error(`Node ${child} has two parents`);
      parents.set(child, parent);
    }
  });
  for (const node of parents.keys()) {
    let depth = 0;
    for (let at = parents.get(node); at !== undefined; at = parents.get(at))
      if (++depth > MAX_DEPTH) throw new Error(`Its nodes form a circle, or nest over ${MAX_DEPTH} deep`);
  }
}

/** Leaves out what only a renderer needs, so that no mistake there matters. */
function geometryOf(json: GLTF.IGLTF): GLTF.IGLTF {
  const { asset, scene, scenes, nodes = [], meshes = [], accessors = [], bufferViews, buffers } = json;
  if (asset?.version !== '2.0') throw new Error('It is not glTF 2.0');
  for (const name of [...(json.extensionsUsed ?? []), ...(json.extensionsRequired ?? [])])
    if (REFUSED_EXTENSIONS.has(name))
      throw new Error(`It uses ${name}. Export it without ${REFUSED_EXTENSIONS.get(name)}`);
  checkTree(nodes);
  if (!(accessors.reduce((sum, { count }) => sum + Math.abs(count), 0) <= MAX_ELEMENTS))
    throw new Error(`Its accessors must count at most ${formatCount(MAX_ELEMENTS)} elements`);
  for (const node of nodes) {
    if (node.mesh !== undefined && !meshes[node.mesh])
      throw new Error(`A node has mesh ${node.mesh}, which is missing`);
    const sizes = { translation: 3, rotation: 4, scale: 3, matrix: 16 } as const;
    for (const name of Object.keys(sizes) as (keyof typeof sizes)[]) {
      const numbers = node[name];
      if (numbers !== undefined && !(numbers?.length === sizes[name] && numbers.every(Number.isFinite)))
        throw new Error(`The ${name} of node ${nodes.indexOf(node)} must be ${sizes[name]} numbers`);
    }
    node.name ??= '';
    node.skin = node.camera = undefined;
  }
  for (const primitive of meshes.flatMap(({ primitives }) => primitives)) {
    if ([primitive.indices, primitive.attributes.POSITION].some((at) => at !== undefined && !accessors[at]))
      throw new Error('A mesh names an accessor that is missing');
    primitive.material = primitive.targets = undefined;
  }
  return { asset, scene, scenes, nodes, meshes, accessors, bufferViews, buffers };
}

export async function openGltf(path: string, onSource: (path: string) => void): Promise<Document> {
  const reader = new GeometryReader(onSource);
  await reader.init();
  const { json, resources } = await reader.readAsJSON(path);
  const document = await reader.readJSON({ json: geometryOf(json), resources });
  document
    .getRoot()
    .listAccessors()
    .forEach((accessor, i) => {
      if (accessor.getCount() !== json.accessors?.[i].count)
        throw new Error(`The data of accessor ${i} is cut short`);
    });
  return document;
}
