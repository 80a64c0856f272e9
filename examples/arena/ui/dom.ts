export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const found = document.querySelector<Type>(`#${id}`);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/** Strings among the children become text, never markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

/** Leaves an unchanged text alone, which spares the browser a layout on every frame. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}
