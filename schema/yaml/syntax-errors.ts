import type { ErrorCode, YAMLError } from 'yaml';
import { LIMITS } from '../limits.js';
import { printable } from '../problems.js';
import type { Located, Problems } from '../problems.js';

const INDENT_HINT = 'Indent keys of one level equally, and end each with ": ".';
const HINTS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: 'Check the indentation, and that every { and [ is closed.',
  BLOCK_AS_IMPLICIT_KEY: INDENT_HINT,
  MULTILINE_IMPLICIT_KEY: INDENT_HINT,
  BLOCK_IN_FLOW: 'Separate the entries with commas.',
  TAG_RESOLVE_FAILED: 'Remove the "!" tag.',
};

/** Another encoding shows as NULs or replacement characters. The latter do no harm in a comment. */
export function refuseUnreadable(text: string, problems: Problems): void {
  const uncommented = text.replace(/(?<!\S)#.*/g, (comment) => comment.replaceAll('\ufffd', ' '));
  const offset = uncommented.search(/[\0\ufffd]/);
  if (offset >= 0) problems.fail({ offset }, 'This is not UTF-8 text.', 'Save the file as UTF-8.');
}

/** Reports YAML errors, leaving out those that only follow from another. */
export function reportSyntaxErrors(errors: readonly YAMLError[], text: string, problems: Problems): void {
  const fence = errors.length > 0 ? text.search(/^```/m) : -1;
  if (fence >= 0) problems.fail({ offset: fence }, 'This is a Markdown code fence.', 'Remove the ``` lines.');

  const tabs = errors.filter(({ code }) => code === 'TAB_AS_INDENT');
  let reportedUpTo = -1;
  for (const error of [...(tabs.length > 0 ? tabs : errors)].sort((a, b) => a.pos[0] - b.pos[0])) {
    // Once the document has ended early, every token left is an error of its own.
    if (reportedUpTo >= 0 && error.message.includes('in YAML stream')) return;
    const [offset] = error.pos;
    if (offset <= reportedUpTo) continue;
    const lineEnd = text.indexOf('\n', offset);
    reportedUpTo = lineEnd < 0 ? text.length : lineEnd;

    const elementType = /\w+$/.exec(text.slice(Math.max(0, offset - 16), offset))?.[0];
    const length = /^\[\d+\]/.exec(text.slice(offset, offset + 16))?.[0];
    if (elementType !== undefined && length !== undefined) {
      const at = { offset: offset - elementType.length };
      problems.add(
        at,
        'Inside { }, YAML needs quotes around an array type.',
        `Write "${elementType}${length}".`,
      );
    } else if (error.code === 'RESOURCE_EXHAUSTION') {
      failTooDeep({ offset }, problems);
    } else if (error.code === 'MULTIPLE_DOCS') {
      problems.add({ offset }, 'A second YAML document starts here.', 'Remove the "---".');
    } else {
      const message = `Invalid YAML: ${printable(error.message.slice(0, 200))}.`;
      problems.add({ offset }, message, HINTS[error.code] ?? 'Check the punctuation and indentation here.');
    }
  }
}

export function failTooDeep(at: Located, problems: Problems): never {
  return problems.fail(at, `Values nest more than ${LIMITS.nesting} deep.`, 'Flatten them.');
}
