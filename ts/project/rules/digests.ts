import { createHash } from 'node:crypto';
import { isCode, type SourceGraph, type Value } from './source-graph.js';

export function digestOf(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('hex').slice(0, 16);
}

interface Vertex {
  /** Of its own text. */
  readonly own: string;
  readonly uses: Vertex[];
  /** The lowest place on the stack that it reaches. */
  lowest: number;
  /** Of all that it reaches. */
  digest?: string;
}

/**
 * Names a value by its code and all the code that it reaches, visiting each piece once. Pieces that use each
 * other are found by Tarjan's algorithm and hashed together, so that the way into a cycle does not matter.
 */
export class Digests {
  private readonly vertices = new Map<unknown, Vertex>();
  private readonly stack: Vertex[] = [];

  constructor(private readonly graph: SourceGraph) {}

  /** One call at a time. */
  async of(value: Value): Promise<string> {
    return (await this.visit(value)).digest as string;
  }

  private async visit(value: Value): Promise<Vertex> {
    const identity = isCode(value) ? (value.binding ?? value.node) : value;
    const known = this.vertices.get(identity);
    if (known) return known;
    const { text, uses } = await this.graph.describe(value);
    const depth = this.stack.length;
    const vertex: Vertex = { own: digestOf(text), uses: [], lowest: depth };
    this.vertices.set(identity, vertex);
    this.stack.push(vertex);
    for (const used of uses) {
      const next = await this.visit(used);
      vertex.uses.push(next);
      if (next.digest === undefined) vertex.lowest = Math.min(vertex.lowest, next.lowest);
    }
    if (vertex.lowest === depth) finish(this.stack.splice(depth));
    return vertex;
  }
}

function finish(cycle: readonly Vertex[]): void {
  const members = cycle.map(({ own, uses }) =>
    digestOf(own, uses.map((used) => used.digest ?? used.own).join()),
  );
  const whole = digestOf(members.toSorted().join());
  cycle.forEach((vertex, index) => (vertex.digest = digestOf(members[index], whole)));
}
