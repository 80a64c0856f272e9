// Writes a level as a module that needs no parser.
import type { Level, LevelMesh } from '../../simulation/physics3d/types.js';
import { literal, MAP_HEADER } from './emit.js';

/** Reads base 64 by itself, since an engine's shell may have no `atob`. */
const UNPACK = `function unpack(Kind, text) {
  const values = [];
  [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'].forEach((letter, i) => (values[letter.charCodeAt(0)] = i));
  const bytes = new Uint8Array(Math.floor((3 * text.length) / 4));
  for (let i = 0, at = 0, bits = 0; i < text.length; i++) {
    bits = (bits << 6) | values[text.charCodeAt(i)];
    if (i % 4 > 0) bytes[at++] = bits >> (6 - 2 * (i % 4));
  }
  return new Kind(bytes.buffer);
}`;

function meshText({ positions, indices }: LevelMesh): string {
  const packed = (array: LevelMesh[keyof LevelMesh]): string =>
    `unpack(${array.constructor.name}, '${Buffer.from(array.buffer).toString('base64url')}')`;
  return `positions: ${packed(positions)}, indices: ${packed(indices)}`;
}

export function emitLevel(level: Level, isTyped: boolean): string {
  const nodes = JSON.stringify(level.nodes.map((node) => ({ ...node, mesh: undefined })));
  const meshes = level.nodes.map(({ mesh }, i) =>
    mesh ? `  nodes[${i}].mesh = { ${meshText(mesh)} };\n` : '',
  );
  const head = `${MAP_HEADER}\n// @ts-nocheck\nimport type { Level } from 'retick/physics3d';\n\n`;
  return `${isTyped ? head : ''}${UNPACK}

const level${isTyped ? ': Level' : ''} = /* @__PURE__ */ (() => {
  const nodes = JSON.parse(${literal(nodes)});
${meshes.join('')}  return { ${meshText(level)}, nodes };
})();
export default level;
`;
}
