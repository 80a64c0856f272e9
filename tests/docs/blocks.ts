/** A fenced block of code on a page. docs/contributing.md describes the options after the language. */
export interface Block {
  /** page:line */
  place: string;
  language: string;
  code: string;
  /** Its name in the project that the page's blocks make up. */
  file?: string;
  /** The project's file that it is quoted from. */
  from?: string;
  project: string;
  browser: boolean;
}

const CODE_LANGUAGES = ['ts', 'tsx', 'js', 'yaml', 'c'];
/** Listed, so that code cannot escape the tests under a name such as `typescript`. */
const OTHER_LANGUAGES = ['sh', 'text', 'json', 'html', 'mermaid', 'cmake', 'nginx', 'dockerfile', 'ini'];
const FENCE = /^([ \t]*)(`{3,})([^`\n]*)\n([\s\S]*?)^\1\2[ \t]*$/gm;

/** The blocks to test, those hidden in HTML comments included. */
export function codeBlocks(page: string, markdown: string): Block[] {
  return [...markdown.matchAll(FENCE)].flatMap(({ 1: indent, 3: info, 4: body, index }) => {
    const place = `${page}:${markdown.slice(0, index).split('\n').length}`;
    const [language, ...words] = info.trim().split(/\s+/);
    if (OTHER_LANGUAGES.includes(language)) return [];
    if (!CODE_LANGUAGES.includes(language)) {
      throw new Error(
        `${place}: mark the block as one of ${[...CODE_LANGUAGES, ...OTHER_LANGUAGES].join(', ')}`,
      );
    }
    const unknown = words.find((word) => !/^(browser$|(file|from|project)=.)/.test(word));
    if (unknown) throw new Error(`${place}: unknown option ${unknown}`);
    const option = (name: string): string | undefined =>
      words.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
    const code = body.replaceAll(new RegExp(`^${indent}`, 'gm'), '');
    const [file, from, project = ''] = ['file', 'from', 'project'].map(option);
    return [{ place, language, code, file, from, project, browser: words.includes('browser') }];
  });
}

export function withoutCodeBlocks(markdown: string): string {
  return markdown.replace(FENCE, '');
}

/** Whether `source` has the lines of `quote`, in order. Indentation is ignored, and `// …` stands for any lines. */
export function isQuotedFrom(quote: string, source: string): boolean {
  const normalise = (text: string): string => `\n${text.trim().replace(/\s*\n\s*/g, '\n')}\n`;
  const haystack = normalise(source);
  let position = 0;
  for (const part of quote.split(/^\s*(?:\/\/|#) (?:…|\.\.\.)\s*$/m).filter((text) => text.trim() !== '')) {
    const needle = normalise(part);
    position = haystack.indexOf(needle, position);
    if (position < 0) return false;
    position += needle.length - 1;
  }
  return true;
}
