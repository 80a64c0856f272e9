// Gives Tiled's XML the form of its JSON, so that one reader serves both.
import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { quote } from '../../../schema/problems.js';
import type { Fields } from './entry.js';

type Draft = Record<string, unknown>;

/** The lists that an element's children go into, by the two names. */
const LISTS = new Map([
  ['map tileset', 'tilesets'],
  ['tileset tile', 'tiles'],
  ['objectgroup object', 'objects'],
  ['objecttypes objecttype', 'objecttypes'],
  ['objecttype property', 'properties'],
]);
const LAYER = /^(layer|objectgroup|imagelayer|group)$/;

/** The root's name becomes its `type`. Throws a `SyntaxError`. */
export function fieldsOfXml(text: string): Fields {
  try {
    const root = parseXml(text).root as XmlElement;
    return { ...fieldsOf(root), type: root.name };
  } catch (error) {
    // The library's message goes on with an excerpt.
    throw error instanceof XmlError ? new SyntaxError(error.message.split('\n')[0]) : error;
  }
}

function childrenOf(element: XmlElement, name?: string): XmlElement[] {
  const children = element.children.filter((child) => child instanceof XmlElement);
  const stranger = children.find((child) => name !== undefined && child.name !== name);
  if (stranger) throw new SyntaxError(`A <${element.name}> cannot hold ${quote(`<${stranger.name}>`)}`);
  return children;
}

function fieldsOf(element: XmlElement): Draft {
  const fields: Draft = { ...element.attributes };
  const lists: Record<string, Draft[]> = {};
  for (const child of childrenOf(element)) {
    const list = LISTS.get(`${element.name} ${child.name}`);
    // Of what a map holds, only layers have ids, so this finds a kind that is yet to come as well.
    const isLayer =
      /^(map|group)$/.test(element.name) && (LAYER.test(child.name) || 'id' in child.attributes);
    if (list) (lists[list] ??= []).push(fieldsOf(child));
    else if (isLayer)
      (lists.layers ??= []).push({
        ...fieldsOf(child),
        type: child.name === 'layer' ? 'tilelayer' : child.name,
      });
    else Object.assign(fields, partOf(child, element.name));
  }
  return { ...fields, ...lists };
}

function partOf(element: XmlElement, parent: string): Draft {
  const { name, attributes } = element;
  switch (name) {
    case 'properties':
      return { properties: childrenOf(element, 'property').map(propertyOf) };
    case 'image':
      return {
        image: attributes.source ?? '',
        imagewidth: attributes.width,
        transparentcolor: attributes.trans,
        embedded: childrenOf(element).length > 0,
      };
    case 'data':
      return { ...attributes, ...cellsOf(element, 'encoding' in attributes) };
    case 'animation':
      return { animation: childrenOf(element, 'frame').map(fieldsOf) };
    case 'polygon':
    case 'polyline':
      return { [name]: (attributes.points?.match(/\S+/g) ?? []).map(pointOf) };
    case 'text':
      return { text: { ...attributes, text: element.text } };
    case 'ellipse':
    case 'capsule':
    case 'point':
      return { [name]: true };
    default:
      if (parent === 'object') return { unknownshape: name };
      return name === '__proto__' ? {} : { [name]: fieldsOf(element) };
  }
}

function pointOf(pair: string): Draft {
  const [x, ...rest] = pair.split(',');
  return { x, y: rest.join() };
}

function cellsOf(element: XmlElement, isEncoded: boolean): Draft {
  if (childrenOf(element).at(0)?.name === 'chunk') {
    const chunks = childrenOf(element, 'chunk');
    return { chunks: chunks.map((chunk) => ({ ...chunk.attributes, ...cellsOf(chunk, isEncoded) })) };
  }
  if (isEncoded) return { data: element.text };
  return {
    data: childrenOf(element, 'tile')
      .map(({ attributes }) => attributes.gid ?? '0')
      .join(),
  };
}

/** The members of a class keep their types, as a list of properties. */
function propertyOf(element: XmlElement): Draft {
  const { attributes } = element;
  if (attributes.type === 'list')
    return { ...attributes, value: childrenOf(element, 'item').map(propertyOf) };
  if (attributes.type !== 'class') return { value: element.text || undefined, ...attributes };
  const members = childrenOf(element, 'properties').flatMap((list) => childrenOf(list, 'property'));
  return { ...attributes, value: members.map(propertyOf) };
}
