// Writes a level as a module that needs no parser.
import type { Level, LevelMesh } from '../../simulation/physics3d/types.js';
import { literal, MAP_HEADER } from './emit.js';

const UNPACK = `function unpack(Kind, text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Kind(bytes.buffer);
}`;

function meshText({ positions, indices }: LevelMesh): string {
  const packed = (array: LevelMesh[keyof LevelMesh]): string =>
    `unpack(${array.constructor.name}, '${Buffer.from(array.buffer).toString('base64')}')`;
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
