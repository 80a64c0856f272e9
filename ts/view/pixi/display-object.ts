/** The part of a Pixi `Container` that is used here. Pixi is never imported, so this loads without a DOM. */
export interface DisplayObject {
  x: number;
  y: number;
  rotation: number;
  removeFromParent(): void;
  destroy(options: { children: boolean }): void;
}

interface GraphicsContext {
  /** Null once it is destroyed. */
  readonly instructions: unknown;
  /** Each `Graphics` that draws the context listens for its updates. */
  listenerCount(event: 'update'): number;
  destroy(): void;
}

/** What a view or one of its descendants has, if it is Pixi's. */
interface Part {
  readonly children?: readonly Part[];
  readonly destroyed?: boolean;
  readonly context?: unknown;
  /** The context that a `Graphics` made for itself, as opposed to one that it was given. */
  readonly _ownedContext?: GraphicsContext | null;
}

function listParts(part: Part, parts: Part[] = []): Part[] {
  parts.push(part);
  if (Array.isArray(part.children)) for (const child of part.children as Part[]) listParts(child, parts);
  return parts;
}

/**
 * Destroys a view, its children, and the contexts that they made and nothing else draws. No options of Pixi's say
 * that: `{ children }` frees no context, and `{ context }` frees the shared ones too.
 */
export function destroyView(view: DisplayObject): void {
  const parts = listParts(view as Part);
  const unshared: [owner: Part, context: GraphicsContext][] = [];
  for (const owner of parts) {
    const owned = owner._ownedContext;
    if (owned && owned.listenerCount('update') <= parts.filter(({ context }) => context === owned).length)
      unshared.push([owner, owned]);
  }
  view.destroy({ children: true });
  // A view's own `destroy` may have spared a child, or freed a context already.
  for (const [owner, context] of unshared) if (owner.destroyed && context.instructions) context.destroy();
}
