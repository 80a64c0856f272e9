import {
  INSPECTION_PAGE_ROWS,
  type InspectedRecord,
  type Inspection,
  type InspectionQuery,
} from '../../../simulation/inspection/inspection.js';
import { button, element, picker } from '../ui/dom.js';
import { Table, type Row } from '../ui/table.js';

/** A world in this page, or one at the other end of a request. */
export type InspectionSource = (query: InspectionQuery) => Inspection | Promise<Inspection>;

function recordRows({ name, fields }: InspectedRecord, suffix = ''): Row[] {
  return [
    { cells: [name + suffix, ''], className: 'heading' },
    ...fields.map((field) => ({ cells: [`\u00a0\u00a0${field.name}`, field.value] })),
  ];
}

function detailRows({ selected, singletons, players }: Inspection, entity: number | undefined): Row[] {
  if (entity === undefined) {
    const resources = players.flatMap(({ slot, resources }) =>
      resources.flatMap((record) => recordRows(record, ` of player ${slot}`)),
    );
    return [...singletons.flatMap((record) => recordRows(record)), ...resources];
  }
  if (!selected) return [{ cells: [`#${entity}`, 'is not alive'], className: 'dim' }];
  const { shard, version, strongCount, components } = selected;
  const about = `shard ${shard}, version ${version}${strongCount > 0 ? `, ${strongCount} strong` : ''}`;
  return [{ cells: [`#${entity}`, about] }, ...components.flatMap((record) => recordRows(record))];
}

/** Browses a world's entities and tables. With none selected, it shows the singletons and the players' resources. */
export class Inspector {
  readonly node: HTMLElement;
  private readonly picker = picker({ className: 'grow', ariaLabel: 'Component or table' }, (name) => {
    this.selectedRow = undefined;
    this.change({ component: name || undefined, offset: 0 });
  });
  private readonly range = element('span', { className: 'dim' });
  private readonly back = button('‹', () => this.turnPage(-1));
  private readonly forward = button('›', () => this.turnPage(1));
  private readonly entities = new Table('entities');
  private readonly details = new Table('fields');
  private query: InspectionQuery = {};
  private selectedRow: number | undefined;
  private loading = false;

  constructor(private readonly source: InspectionSource) {
    this.back.ariaLabel = 'Previous page';
    this.forward.ariaLabel = 'Next page';
    this.node = element(
      'div',
      {},
      element('div', { className: 'row' }, this.picker, this.range, this.back, this.forward),
      element('div', { className: 'scroll' }, this.entities.node),
      this.details.node,
    );
  }

  /** Asks the source again, unless it has yet to answer. */
  async refresh(): Promise<void> {
    if (this.loading) return;
    const { query } = this;
    this.loading = true;
    try {
      const inspection = await this.source(query);
      if (query === this.query) this.show(inspection);
    } catch (error) {
      this.details.show([
        { cells: [error instanceof Error ? error.message : String(error)], className: 'bad' },
      ]);
    } finally {
      this.loading = false;
    }
  }

  private turnPage(pages: number): void {
    this.change({ offset: (this.query.offset ?? 0) + pages * INSPECTION_PAGE_ROWS });
  }

  private change(changes: InspectionQuery): void {
    this.query = { ...this.query, ...changes };
    void this.refresh();
  }

  private show(inspection: Inspection): void {
    const { components, tables, grids, entityCount, maxEntities, matchCount, offset, page, rows } =
      inspection;
    const end = offset + (rows ?? page).length;
    const selected = this.query.entity;
    this.query = { ...this.query, offset };
    this.showChoices([
      ['', `All (${entityCount} of ${maxEntities})`],
      ...components.map(({ name, count }) => [name, `${name} (${count})`]),
      ...tables.map(({ name, length, reserve }) => [name, `${name} (${length} of ${reserve} rows)`]),
      ...grids.map(({ name, width, height }) => [name, `${name} (${width} by ${height})`]),
    ]);
    this.range.textContent = matchCount === 0 ? 'none' : `${offset + 1}–${end}`;
    this.back.disabled = offset === 0;
    this.forward.disabled = end >= matchCount;
    if (rows)
      return this.showRows(rows, offset, grids.find(({ name }) => name === this.query.component)?.width);
    this.entities.show(
      page.map(({ entity, components: names }) => ({
        cells: [`#${entity}`, names.join(' ')],
        className: entity === selected ? 'selected' : '',
        onSelect: () => this.change({ entity: entity === selected ? undefined : entity }),
      })),
    );
    this.details.show(detailRows(inspection, selected));
  }

  /** With a `width`, the rows are the cells of a grid. */
  private showRows(rows: readonly InspectedRecord[], offset: number, width?: number): void {
    const label = (row = 0): string => (width ? `(${row % width}, ${Math.floor(row / width)})` : String(row));
    this.entities.show(
      rows.map(({ fields }, at) => ({
        cells: [label(offset + at), fields.map(({ name, value }) => `${name} ${value}`).join(', ')],
        className: offset + at === this.selectedRow ? 'selected' : '',
        onSelect: () => {
          this.selectedRow = offset + at === this.selectedRow ? undefined : offset + at;
          this.showRows(rows, offset, width);
        },
      })),
    );
    const selected = rows.find((_, at) => offset + at === this.selectedRow);
    this.details.show(
      selected ? recordRows(selected, `, ${width ? 'cell' : 'row'} ${label(this.selectedRow)}`) : [],
    );
  }

  private showChoices(choices: readonly (readonly string[])[]): void {
    // Rewriting an open list makes it flicker.
    if (this.picker.length > 0 && this.picker.matches(':focus')) return;
    this.picker.length = choices.length;
    choices.forEach(([value, text], index) => Object.assign(this.picker.options[index], { value, text }));
  }
}
