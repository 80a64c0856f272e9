// npm run api:update: rewrites the committed report of the public API, after a change to it that is meant.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { committedReportPath, reportApi } from './lib/api-report.js';
import { unpackInto } from './lib/pack.js';
import { rootDir, runScript } from './lib/project.js';

await runScript(() => {
  const packageDir = join(rootDir, 'build/api');
  rmSync(packageDir, { recursive: true, force: true });
  mkdirSync(packageDir, { recursive: true });
  unpackInto(packageDir);
  for (const [entry, report] of reportApi(packageDir)) {
    mkdirSync(dirname(committedReportPath(entry)), { recursive: true });
    writeFileSync(committedReportPath(entry), report);
  }
});
