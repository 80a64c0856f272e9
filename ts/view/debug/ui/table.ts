import { element } from './dom.js';

export interface Row {
  readonly cells: readonly string[];
  readonly className?: string;
  /** A CSS colour, for a mark before the first cell. */
  readonly swatch?: string;
  readonly onSelect?: () => void;
}

/** A table that is updated in place, so that a click or a text selection survives a refresh. */
export class Table {
  readonly node: HTMLTableElement;
  private readonly body: HTMLTableSectionElement;

  constructor(className: string, headings: readonly string[] = []) {
    this.node = element('table', { className });
    if (headings.length > 0) {
      this.node.createTHead().append(element('tr', {}, ...headings.map((text) => element('th', {}, text))));
    }
    this.body = this.node.createTBody();
  }

  show(rows: readonly Row[]): void {
    while (this.body.rows.length > rows.length) this.body.deleteRow(-1);
    rows.forEach((row, index) => fill(this.body.rows[index] ?? this.body.insertRow(), row));
  }
}

function fill(node: HTMLTableRowElement, { cells, className = '', swatch, onSelect }: Row): void {
  node.className = `${className}${swatch ? ' swatched' : ''}`;
  node.style.setProperty('--swatch', swatch ?? null);
  node.onclick = onSelect ?? null;
  node.onkeydown = ({ key }) => {
    if (key === 'Enter') onSelect?.();
  };
  if (onSelect) node.tabIndex = 0;
  else node.removeAttribute('tabindex');
  while (node.cells.length > cells.length) node.deleteCell(-1);
  cells.forEach((text, index) => {
    const cell = node.cells[index] ?? node.insertCell();
    if (cell.textContent !== text) cell.textContent = cell.title = text;
  });
}
