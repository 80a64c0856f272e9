// Strings become text nodes and never markup, since names and values here come from games and their players.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function button(label: string, action: () => void): HTMLButtonElement {
  const created = element('button', { type: 'button' }, label);
  created.onclick = (event) => {
    // A button that kept the focus after a mouse click would take the game's space bar.
    if (event.detail > 0) created.blur();
    action();
  };
  return created;
}

/** A `select` that gives the keyboard back to the game, unless it was reached by the keyboard. */
export function picker(
  properties: Partial<HTMLSelectElement>,
  onChange: (value: string) => void,
): HTMLSelectElement {
  const created = element('select', properties);
  let isPointedAt = false;
  created.onpointerdown = () => (isPointedAt = true);
  created.onblur = () => (isPointedAt = false);
  created.onchange = () => {
    if (isPointedAt) created.blur();
    onChange(created.value);
  };
  // No event tells of a list that was closed with no new choice, so the next key is passed on.
  created.onkeydown = (event) => {
    if (!isPointedAt || event.key === 'Tab') return;
    event.preventDefault();
    event.stopPropagation();
    created.blur();
    document.body.dispatchEvent(new KeyboardEvent('keydown', event));
  };
  return created;
}

/** Leaves an unchanged text alone, so that it can be selected and is not announced again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Presses in `target` are not the game's. Releases still reach it, so that nothing stays held. */
export function containPresses(target: Element): void {
  for (const type of ['pointerdown', 'mousedown', 'touchstart', 'wheel', 'click'])
    target.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
}

export interface SliderOptions {
  readonly label: string;
  /** Follows the value, with a space if it needs one. */
  readonly unit: string;
  readonly max: number;
  readonly step: number;
  readonly value: number;
  readonly onInput: (value: number) => void;
}

export function slider({ label, unit, max, step, value, onInput }: SliderOptions): HTMLElement {
  const input = element('input', {
    type: 'range',
    max: String(max),
    step: String(step),
    value: String(value),
    ariaLabel: label,
  });
  const shown = element('output', {}, value + unit);
  input.oninput = () => {
    shown.textContent = input.value + unit;
    onInput(input.valueAsNumber);
  };
  input.onpointerup = () => input.blur();
  return element('label', { className: 'slider' }, element('span', {}, label), input, shown);
}

export function section(title: string, ...children: readonly Child[]): HTMLDetailsElement {
  return element('details', { open: true }, element('summary', {}, title), ...children);
}

/** A place on the page that the game's styles do not reach, and whose styles do not reach the game. */
export function isolatedRoot(parent: Element, name: string, styles: readonly string[]): ShadowRoot {
  const host = parent.appendChild(element('div'));
  host.dataset.retick = name;
  const root = host.attachShadow({ mode: 'open' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles.join('\n'));
  root.adoptedStyleSheets = [sheet];
  return root;
}

export function download(fileName: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  element('a', { href, download: fileName }).click();
  // Safari reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
