export function find<Type extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): Type {
  const found = parent.querySelector<Type>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export const byId = <Type extends HTMLElement = HTMLElement>(id: string): Type =>
  find<Type>(document, `#${id}`);

/** Strings among the children become text, never markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

export const link = (label: string, href: string): HTMLElement =>
  Object.assign(element('a', '', label), { href });

/** Leaves an unchanged text alone, which spares the browser a layout on every frame. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Leaves unchanged rows alone, so that a link keeps the focus and a click is not lost. */
export function showRows(list: HTMLElement, rows: readonly HTMLElement[]): void {
  const { children } = list;
  if (children.length !== rows.length || rows.some((row, i) => !row.isEqualNode(children[i])))
    list.replaceChildren(...rows);
}
