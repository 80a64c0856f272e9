import { button, download, element, picker, setText } from '../ui/dom.js';
import { clockText, describeOmissions } from '../ui/replay-text.js';
import type { Playback } from './playback.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export interface BarActions {
  open(file: Blob): void;
  close(): void;
}

/** The viewer's controls. They hold no state of the playback, and are drawn from it on each frame. */
export class TransportBar {
  readonly node: HTMLElement;
  playback: Playback | undefined;
  /** Why the last file could not be opened. */
  refusal = '';
  /** While the seek bar is held, playback waits under the finger. */
  isHeld = false;

  private readonly play = button('Play', () => this.playback?.toggle());
  private readonly save = button('Save', () => this.saveFile());
  private readonly position = element('input', { type: 'range', ariaLabel: 'Position' });
  private readonly speed = picker({ ariaLabel: 'Speed' }, (value) => {
    if (this.playback) this.playback.provider.speed = Number(value);
  });
  private readonly time = element('output', { className: 'grow', ariaLive: 'off' });
  private readonly note = element('div', { className: 'dim' });
  private readonly fault = element('div', { className: 'bad', role: 'alert' });

  constructor(actions: BarActions) {
    const { position } = this;
    position.oninput = () => this.playback?.seek(position.valueAsNumber);
    position.onpointerdown = () => (this.isHeld = true);
    position.onpointerup = position.onpointercancel = () => {
      this.isHeld = false;
      position.blur();
    };
    this.speed.append(...SPEEDS.map((speed) => element('option', { value: String(speed) }, `${speed}×`)));
    const chooser = element('input', { type: 'file', hidden: true });
    chooser.onchange = () => {
      if (chooser.files?.length) actions.open(chooser.files[0]);
      // The same file may be chosen again.
      chooser.value = '';
    };
    const open = button('Open…', () => chooser.click());
    const close = button('Close', () => actions.close());
    this.node = element(
      'section',
      { className: 'bar', ariaLabel: 'Replay' },
      element('div', { className: 'row' }, this.play, position, this.speed),
      element('div', { className: 'row' }, this.time, this.save, open, close, chooser),
      this.note,
      this.fault,
    );
  }

  draw(): void {
    const { playback, position } = this;
    for (const control of [this.play, this.save, this.speed, position]) control.disabled = !playback;
    setText(this.fault, this.refusal || (playback?.fault ?? ''));
    if (!playback) return setText(this.time, 'No replay is open');

    const { replay, speed } = playback.provider;
    const { tick } = playback.runner.Simulation;
    setText(this.play, playback.playing ? 'Pause' : 'Play');
    setText(
      this.time,
      `${clockText(tick, replay)} / ${clockText(replay.lastTick, replay)} · tick\u00a0${tick}`,
    );
    setText(this.note, describeOmissions(replay));
    Object.assign(position, { min: replay.firstTick, max: replay.lastTick });
    if (!this.isHeld) position.valueAsNumber = playback.tick;
    if (this.speed.value !== String(speed)) this.speed.value = String(speed);
  }

  private saveFile(): void {
    const { playback } = this;
    if (playback) download(`tick-${playback.provider.replay.lastTick}.replay`, playback.file);
  }
}
