import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { entries, type Entry } from './entries.js';
import { rootDir } from './project.js';

export function committedReportPath({ name }: Entry): string {
  return join(rootDir, 'tests/package/api', `${name}.api.md`);
}

function configFor(packageDir: string, entry: Entry): ExtractorConfig {
  const compilerOptions = { module: 'NodeNext', target: 'ES2022', strict: true, skipLibCheck: true };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(packageDir, 'package.json'),
    configObject: {
      projectFolder: packageDir,
      mainEntryPointFilePath: join(packageDir, entry.types),
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: entries.map(({ types }) => types) } },
      // A type that a public signature names is public in effect, whether or not it is exported.
      apiReport: {
        enabled: true,
        reportFileName: entry.name,
        reportFolder: packageDir,
        reportTempFolder: join(packageDir, 'temp'),
        includeForgottenExports: true,
      },
    },
  });
}

/** Leaves out a declaration that the entry only refers to, if an earlier report has it. */
function withoutRepeats(report: string, reported: Set<string>): string {
  const declarations = report.split('\n\n');
  const kept = declarations.filter((text) => !reported.has(text));
  for (const text of declarations) {
    if (/^(export )?(abstract|class|const|enum|function|interface|type) /.test(text))
      reported.add(text.replace(/^export /, ''));
  }
  return kept.join('\n\n');
}

/** What each entry of the unpacked package declares, as API Extractor reports it. */
export function reportApi(packageDir: string): Map<Entry, string> {
  const compilerState = CompilerState.create(configFor(packageDir, entries[0]));
  const report = (entry: Entry): string => {
    Extractor.invoke(configFor(packageDir, entry), {
      compilerState,
      localBuild: true,
      messageCallback: (message) => (message.handled = true),
    });
    const text = readFileSync(join(packageDir, `${entry.name}.api.md`), 'utf8');
    // Whether a declaration has a comment is no part of the API.
    return text.replace(/^ *\/\/ (@public.*|\(undocumented\))\n/gm, '');
  };
  const reported = new Set<string>();
  return new Map(entries.map((entry) => [entry, withoutRepeats(report(entry), reported)]));
}
