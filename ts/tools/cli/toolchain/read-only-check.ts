// Has the compiler prove that a game's C writes no record but those that its systems list. History then need not
// compare the others on each tick.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withWrittenRecords } from '../../../../bindings/world/c-writes.js';
import { buildTargets, type CMakeBuild } from './cmake.js';
import { ToolchainError } from './programs.js';

const HEADER = 'read-only.h';

/** The game's sources once more, behind a header that takes the place of core.h, and with no way to lose a `const`. */
export const READ_ONLY_TARGET = `add_library(read_only OBJECT EXCLUDE_FROM_ALL \${GAME_SOURCES})
target_link_libraries(read_only PRIVATE retick)
target_include_directories(read_only PRIVATE "\${GAME_GENERATED}")
set_target_properties(read_only PROPERTIES C_EXTENSIONS OFF)
target_compile_options(read_only PRIVATE -include "\${CMAKE_SOURCE_DIR}/${HEADER}" -Werror=cast-qual
  -Werror=incompatible-pointer-types -Werror=pointer-sign -Werror=pointer-type-mismatch)
`;

/** Only a guess at what the sources write: the compiler has the last word. */
function listedRecords(sources: readonly string[]): Set<string> {
  const lists = sources.flatMap((path) => [
    ...readFileSync(path, 'utf8').matchAll(/\.writes\s*=\s*"([^"]*)"/g),
  ]);
  return new Set(lists.flatMap(([, list]) => list.match(/(?<![\w.])\w+/g) ?? []));
}

function readOnlyHeader(header: string, written: ReadonlySet<string>): string {
  const constant = header.replace(/^struct rt_fields_(\w+) \{[^}]*\}/gm, (struct, record: string) =>
    written.has(record) ? struct : struct.replace(/^ {4}(?!const )(?=.*\*)/gm, '$&const '),
  );
  return `${constant}\n#pragma GCC poison rt_column\n`;
}

/** The module, with a note of what it may write if the proof holds. Without one it is as right, and slower. */
export function noteProvenWrites(
  module: Buffer,
  build: CMakeBuild,
  sources: readonly string[],
  generatedDir: string,
): Buffer {
  const written = listedRecords(sources);
  const header = readFileSync(join(generatedDir, 'core.h'), 'utf8');
  writeFileSync(join(build.sourceDir, HEADER), readOnlyHeader(header, written));
  try {
    buildTargets(build, ['read_only']);
  } catch (error) {
    if (error instanceof ToolchainError) return module;
    throw error;
  }
  return Buffer.from(withWrittenRecords(module, [...written]));
}
