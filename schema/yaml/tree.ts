import { isAlias, isMap, isScalar, parseDocument } from 'yaml';
import type { Document, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { LIMITS, formatCount } from '../limits.js';
import { quote } from '../problems.js';
import type { Located, Problems } from '../problems.js';
import { suggest } from '../suggest.js';
import { failTooDeep, refuseUnreadable, reportSyntaxErrors } from './syntax-errors.js';

/** A YAML value with its place in the file, and with aliases and merge keys resolved. */
export type Value = Located &
  (
    | { readonly kind: 'empty' }
    | { readonly kind: 'scalar'; readonly value: unknown; readonly text: string }
    | { readonly kind: 'list'; readonly items: readonly Value[] }
    | { readonly kind: 'map'; readonly entries: readonly Entry[] }
  );

/** A key and its value; the offset is the key's. */
export interface Entry extends Located {
  readonly key: string;
  readonly value: Value;
}

export function readTree(text: string, problems: Problems): Value {
  refuseUnreadable(text, problems);
  const document = parseYaml(text, problems);
  reportSyntaxErrors([...document.errors, ...document.warnings], text, problems);
  problems.throwIfAny();
  return new TreeBuilder(problems).build(document.contents, 0, 0);
}

function parseYaml(text: string, problems: Problems): Document.Parsed {
  try {
    // The library's own check for duplicate keys is quadratic, and does not say where the first one is.
    return parseDocument(text, {
      schema: 'core',
      resolveKnownTags: false,
      uniqueKeys: false,
      prettyErrors: false,
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return failTooDeep({ offset: 0 }, problems);
  }
}

class TreeBuilder {
  private readonly anchors = new Map<string, { value: Value; size: number }>();
  /** How many values the file would hold so far with its aliases written out. */
  private expandedValues = 0;

  constructor(private readonly problems: Problems) {}

  build(node: ParsedNode | null, keyOffset: number, depth: number): Value {
    if (node === null) return { kind: 'empty', offset: keyOffset };
    const [offset] = node.range;
    if (depth > LIMITS.nesting) failTooDeep({ offset }, this.problems);
    if (isAlias(node)) return this.resolve(node.source, offset);

    const sizeBefore = this.expandedValues++;
    let value: Value;
    if (isScalar(node)) {
      if (node.source.length > LIMITS.textLength) {
        this.problems.fail(
          { offset },
          `This text is over ${formatCount(LIMITS.textLength)} characters.`,
          'Shorten it.',
        );
      }
      value =
        node.value === null
          ? { kind: 'empty', offset: keyOffset }
          : { kind: 'scalar', offset, value: node.value, text: node.source };
    } else {
      value = isMap(node) ? this.buildMap(node, depth) : this.buildList(node, depth);
    }
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.expandedValues - sizeBefore });
    return value;
  }

  private resolve(name: string, offset: number): Value {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      const hint = suggest(name, [...this.anchors.keys()]);
      this.problems.fail({ offset }, `No anchor ${quote(name)} is complete before this alias.`, hint);
    }
    this.expandedValues += anchor.size;
    if (this.expandedValues > LIMITS.expandedValues) {
      const message = `Aliases expand to more than ${formatCount(LIMITS.expandedValues)} values.`;
      this.problems.fail({ offset }, message, 'Use fewer aliases inside anchors.');
    }
    return anchor.value;
  }

  private buildList(node: YAMLSeq.Parsed, depth: number): Value {
    const items = node.items.map((item) => this.build(item, item.range[0], depth + 1));
    return { kind: 'list', offset: node.range[0], items };
  }

  private buildMap(node: YAMLMap.Parsed, depth: number): Value {
    const entries = new Map<string, Entry>();
    const written = new Map<string, Entry>();
    for (const pair of node.items) {
      const [offset] = pair.key.range;
      const key = this.keyOf(pair.key, depth);
      const entry = { key, offset, value: this.build(pair.value, offset, depth + 1) };
      const first = written.get(key);
      if (key === '<<') {
        for (const merged of this.mergedEntries(entry)) {
          if (!entries.has(merged.key)) entries.set(merged.key, merged);
        }
      } else if (first) {
        const hint = `Rename or remove one; the first is on line ${this.problems.lineOf(first)}.`;
        this.problems.add(entry, `Duplicate key ${quote(key)}.`, hint);
      } else {
        written.set(key, entry);
        entries.set(key, entry);
      }
    }
    return { kind: 'map', offset: node.range[0], entries: [...entries.values()] };
  }

  /** A key is its text, even where YAML would read `null` or `true` as something else. */
  private keyOf(node: ParsedNode, depth: number): string {
    const key = this.build(node, node.range[0], depth + 1);
    if (isScalar(node)) return node.source;
    if (key.kind === 'scalar') return key.text;
    return this.problems.fail({ offset: node.range[0] }, 'A key must be a name.', 'Write "name: value".');
  }

  private mergedEntries(merge: Entry): Entry[] {
    const sources = merge.value.kind === 'list' ? merge.value.items : [merge.value];
    return sources.flatMap((source) => {
      if (source.kind === 'map') return source.entries;
      this.problems.add(
        merge,
        'Only maps can be merged.',
        'Write "<<: *anchor", where the anchor is on a map.',
      );
      return [];
    });
  }
}
