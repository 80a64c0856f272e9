import { LIMITS } from './limits.js';

/** One mistake in a schema. Lines and columns count from 1. */
export interface SchemaProblem {
  readonly line: number;
  readonly column: number;
  readonly message: string;
  readonly suggestion: string;
  /** The offending line with a caret under the column. */
  readonly excerpt: string;
}

/** Every mistake found in a schema, in file order. */
export class SchemaError extends Error {
  override readonly name = 'SchemaError';

  constructor(
    readonly fileName: string,
    readonly problems: readonly SchemaProblem[],
  ) {
    super(
      problems
        .map((p) => `${fileName}:${p.line}:${p.column}: ${p.message} ${p.suggestion}\n${p.excerpt}`)
        .join('\n'),
    );
  }
}

/** Anything with a place in the source text. */
export interface Located {
  readonly offset: number;
}

const EXCERPT_MARGIN = 60;
const QUOTED_LENGTH = 70;

/** Collects mistakes, so that one run reports them all. */
export class Problems {
  private readonly found = new Map<string, Located & { message: string; suggestion: string }>();

  constructor(
    private readonly fileName: string,
    private readonly text: string,
  ) {}

  /** Pass a function for a suggestion that takes a search to find. */
  add({ offset }: Located, message: string, suggestion: string | (() => string)): void {
    // A mistake under an anchor is met again at every alias.
    const key = `${offset} ${message}`;
    if (this.found.has(key)) return;
    if (this.found.size === LIMITS.problems) {
      this.found.set('', {
        offset: this.text.trimEnd().length,
        message: `Stopped after ${LIMITS.problems} mistakes.`,
        suggestion: 'Fix these to see the rest.',
      });
      throw this.toError();
    }
    this.found.set(key, {
      offset,
      message,
      suggestion: typeof suggestion === 'string' ? suggestion : suggestion(),
    });
  }

  /** Reports a mistake that makes the rest of the file unreadable. */
  fail(at: Located, message: string, suggestion: string): never {
    this.add(at, message, suggestion);
    throw this.toError();
  }

  throwIfAny(): void {
    if (this.found.size > 0) throw this.toError();
  }

  lineOf({ offset }: Located): number {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < offset; at = this.text.indexOf('\n', at + 1))
      line++;
    return line;
  }

  private toError(): SchemaError {
    const problems = [...this.found.values()]
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, message, suggestion }) => {
        const lineStart = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
        const before = this.text.slice(Math.max(lineStart, offset - EXCERPT_MARGIN), offset);
        const [after] = this.text.slice(offset, offset + EXCERPT_MARGIN).split('\n');
        const excerpt = `    ${printable(before + after)}\n    ${' '.repeat(before.length)}^`;
        return {
          line: this.lineOf({ offset }),
          column: offset - lineStart + 1,
          message,
          suggestion,
          excerpt,
        };
      });
    return new SchemaError(this.fileName, problems);
  }
}

/** Keeps control characters in a user's file from reaching their terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => (character === '\t' ? ' ' : '\ufffd'));
}

export function quote(text: string): string {
  return `"${printable(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text)}"`;
}
