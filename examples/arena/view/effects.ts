import type { ECSRunner, Signal, Subscription } from 'retick';
import { playOnSignal } from 'retick/pixi';
import { Dashed, Destroyed, Fired, Impact, PickedUp, Warped } from '../game/gen/core.js';
import type { Point } from '../game/level.js';
import { NO_SEAT } from '../game/rules.js';
import type { Actors } from './actors.js';
import type { Art } from './art.js';
import type { Camera } from './camera.js';
import { ITEMS, PILOTS } from './palette.js';
import { Particles, type Burst } from './particles.js';
import type { Sound, Tone } from './sound.js';

const TONES = {
  shot: { wave: 'square', fromHz: 760, toHz: 190, seconds: 0.12, gain: 0.035 },
  hit: { wave: 'sawtooth', fromHz: 280, toHz: 80, seconds: 0.18, gain: 0.1 },
  blast: { wave: 'sawtooth', fromHz: 150, toHz: 24, seconds: 0.9, gain: 0.22 },
  pickup: { wave: 'triangle', fromHz: 500, toHz: 1700, seconds: 0.35, gain: 0.16 },
  whoosh: { wave: 'sine', fromHz: 150, toHz: 900, seconds: 0.3, gain: 0.14 },
} satisfies Record<string, Tone>;

interface Effect {
  readonly at: Point | undefined;
  readonly bursts: readonly Burst[];
  readonly tone?: Tone;
  readonly shake?: number;
}

/** Sparks and sounds: started when an event is predicted, and taken back if it is cancelled. */
export class Effects extends Particles {
  private readonly subscriptions: Subscription[] = [];

  constructor(
    private readonly runner: ECSRunner,
    private readonly art: Art,
    actors: Actors,
    private readonly camera: Camera,
    private readonly sound: Sound,
  ) {
    super();
    this.playOn(runner.get(Fired), ({ seat }) => ({
      at: actors.shipAt(seat),
      bursts: [this.flash(PILOTS[seat].color, 1.3, 90)],
      tone: TONES.shot,
    }));
    this.playOn(runner.get(Dashed), ({ seat }) => ({
      at: actors.shipAt(seat),
      bursts: [this.wave(PILOTS[seat].color, 1.5, 300)],
      tone: TONES.whoosh,
    }));
    this.playOn(runner.get(Warped), ({ seat, ...at }) => ({
      at,
      bursts: [this.wave(PILOTS[seat].color, 2.4, 450), this.flash('#ffffff', 3, 250)],
      tone: TONES.whoosh,
    }));
    this.playOn(runner.get(PickedUp), ({ kind, ...at }) => ({
      at,
      bursts: [
        this.wave(ITEMS[kind].color, 2.2, 500),
        { texture: art.itemNames[kind], color: '#ffffff', lifeMs: 1100, scale: [1, 1.4], rise: 60 },
      ],
      tone: TONES.pickup,
    }));
    this.playOn(runner.get(Impact), ({ seat, victimSeat, ...at }) => this.impact(at, seat, victimSeat));
    this.playOn(runner.get(Destroyed), ({ seat, ...at }) => this.explosion(at, seat));
  }

  override destroy(): void {
    for (const subscription of this.subscriptions) subscription.unsubscribe();
    super.destroy({ children: true });
  }

  private impact(at: Point, seat: number, victimSeat: number): Effect {
    if (victimSeat === NO_SEAT) return { at, bursts: [this.sparks(PILOTS[seat].color, 5, 34, 260)] };
    const bursts = [this.sparks(PILOTS[victimSeat].color, 10, 70, 380), this.flash('#ffffff', 1.7, 140)];
    return { at, bursts, tone: TONES.hit, shake: this.isMine(victimSeat) ? 7 : 0 };
  }

  private explosion(at: Point, seat: number): Effect {
    const { color } = PILOTS[seat];
    const bursts = [
      this.flash(color, 6, 600),
      this.flash('#ffffff', 3, 300),
      this.wave(color, 4, 650),
      this.sparks(color, 30, 190, 850),
      this.sparks('#ffe9b0', 14, 120, 600),
    ];
    return { at, bursts, tone: TONES.blast, shake: this.isMine(seat) ? 18 : 4 };
  }

  private playOn<Data extends object>(signal: Signal<Data>, describe: (data: Data) => Effect): void {
    const subscription = playOnSignal(signal, {
      play: ({ data }) => {
        const { at, bursts, tone, shake = 0 } = describe(data);
        if (!at) return undefined;
        const undoers = [this.spray(at, bursts), this.camera.shake(shake)];
        if (tone) undoers.push(this.sound.play(tone, 1 / (1 + this.camera.distanceTo(at) / 250)));
        return undoers;
      },
      undo: (undoers) => undoers.forEach((undo) => undo()),
    });
    this.subscriptions.push(subscription);
  }

  private isMine(seat: number): boolean {
    return seat === this.runner.InputProviderInstance.playerSlot;
  }

  private flash(color: string, size: number, lifeMs: number): Burst {
    return { texture: this.art.glow, color, lifeMs, scale: [size * 0.6, size] };
  }

  private wave(color: string, size: number, lifeMs: number): Burst {
    return { texture: this.art.ring, color, lifeMs, scale: [0.4, size] };
  }

  private sparks(color: string, count: number, reach: number, lifeMs: number): Burst {
    return { texture: this.art.streak, color, lifeMs, scale: [0.3 + reach / 350, 0.15], count, reach };
  }
}
