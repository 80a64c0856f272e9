import { element } from './dom.js';

const SAMPLES = 180;
const BAR_PIXELS = 4;
const HEIGHT_PIXELS = 88;

const SERIES_COLOURS = [
  '#5eb1ff',
  '#ffb454',
  '#7ee787',
  '#d2a8ff',
  '#56d4dd',
  '#f778ba',
  '#e3e36b',
  '#9aa7b8',
];

export const seriesColour = (index: number): string => SERIES_COLOURS[index % SERIES_COLOURS.length];

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The latest samples as bars, each a stack of one value for every series. */
export class Graph {
  readonly node: HTMLElement;
  private readonly canvas = element('canvas', { width: SAMPLES * BAR_PIXELS, height: HEIGHT_PIXELS });
  private readonly scale = element('span', { className: 'scale' });
  private readonly samples: (readonly number[])[] = [];

  /** The scale starts at `lowestTop`, and doubles to fit. */
  constructor(
    label: string,
    private readonly unit: string,
    private readonly lowestTop: number,
  ) {
    this.node = element(
      'div',
      { className: 'graph', role: 'img', ariaLabel: label },
      this.canvas,
      this.scale,
    );
  }

  add(values: readonly number[]): void {
    if (this.samples.push(values) > SAMPLES) this.samples.shift();
  }

  /** The mean of one series over the samples shown. */
  mean(series: number): number {
    return sum(this.samples.map((values) => values[series] ?? 0)) / Math.max(this.samples.length, 1);
  }

  draw(): void {
    const context = this.canvas.getContext('2d');
    if (!context) return;
    const highest = Math.max(this.lowestTop, ...this.samples.map(sum));
    const top = this.lowestTop * 2 ** Math.ceil(Math.log2(highest / this.lowestTop));
    this.scale.textContent = `${top} ${this.unit}`;
    context.clearRect(0, 0, this.canvas.width, HEIGHT_PIXELS);
    this.samples.forEach((values, index) => {
      const x = (SAMPLES - this.samples.length + index) * BAR_PIXELS;
      let y = HEIGHT_PIXELS;
      values.forEach((value, series) => {
        const height = (value / top) * HEIGHT_PIXELS;
        context.fillStyle = seriesColour(series);
        context.fillRect(x, (y -= height), BAR_PIXELS - 1, height);
      });
    });
  }
}
