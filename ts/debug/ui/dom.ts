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

export interface SliderOptions {
  readonly label: string;
  readonly maxMs: number;
  readonly valueMs: number;
  readonly onInput: (valueMs: number) => void;
}

export function millisecondSlider({ label, maxMs, valueMs, onInput }: SliderOptions): HTMLElement {
  const input = element('input', {
    type: 'range',
    max: String(maxMs),
    step: '10',
    value: String(valueMs),
    ariaLabel: label,
  });
  const shown = element('output', {}, `${valueMs} ms`);
  input.oninput = () => {
    shown.textContent = `${input.value} ms`;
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
