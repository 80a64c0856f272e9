import { build, type Plugin } from 'esbuild';
import { dirname } from 'node:path';

/** The file that `importer` means by `specifier`, if there is one. */
export type Resolver = (specifier: string, importer: string) => Promise<string | undefined>;

/** Lends a resolver that finds what bundlers do: `./a.js` for `a.ts`, no extension, an index, tsconfig `paths`. */
export async function withResolver<T>(use: (resolver: Resolver) => Promise<T>): Promise<T> {
  let result!: Promise<T>;
  const lender: Plugin = {
    name: 'lend-resolver',
    setup(builder) {
      const resolver: Resolver = async (specifier, importer) => {
        const { errors, external, namespace, path } = await builder.resolve(specifier, {
          kind: 'import-statement',
          resolveDir: dirname(importer),
        });
        return errors.length === 0 && !external && namespace === 'file' ? path : undefined;
      };
      // esbuild resolves only during a build.
      builder.onStart(async () => void (await Promise.allSettled([(result = use(resolver))])));
    },
  };
  await build({
    stdin: { contents: '' },
    platform: 'node',
    write: false,
    logLevel: 'silent',
    plugins: [lender],
  });
  return result;
}
