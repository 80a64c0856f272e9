// A node:test reporter that fails the run when a file declares no test, or a test is skipped.
// Node counts both as passes: it reports such a file as one test named by its path.
import { resolve } from 'node:path';

export default async function* reportEmptyFiles(events) {
  for await (const { type, data } of events) {
    if (type !== 'test:pass') continue;
    const isEmptyFile = data.nesting === 0 && resolve(data.name) === data.file;
    if (!isEmptyFile && !data.skip && !data.todo) continue;
    process.exitCode = 1;
    yield `${data.name} ${isEmptyFile ? 'declares no test' : 'was skipped'}\n`;
  }
}
