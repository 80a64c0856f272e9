export interface Tone {
  readonly wave: OscillatorType;
  readonly fromHz: number;
  readonly toHz: number;
  readonly seconds: number;
  readonly gain: number;
}

/** Plays sliding tones. Browsers allow sound only after a gesture, so it is silent until the first. */
export class Sound {
  isMuted = false;
  private context: AudioContext | undefined;

  constructor() {
    const wake = (): void => void (this.context ??= new AudioContext()).resume();
    window.addEventListener('pointerup', wake);
    window.addEventListener('keydown', wake);
  }

  /** Returns a function that cuts the tone short. */
  play({ wave, fromHz, toHz, seconds, gain }: Tone, loudness: number): () => void {
    const { context } = this;
    if (context?.state !== 'running' || this.isMuted) return () => undefined;
    const now = context.currentTime;
    const oscillator = new OscillatorNode(context, { type: wave });
    const volume = new GainNode(context);
    oscillator.frequency.setValueAtTime(fromHz, now).exponentialRampToValueAtTime(toHz, now + seconds);
    volume.gain.setValueAtTime(gain * loudness, now).exponentialRampToValueAtTime(0.0001, now + seconds);
    oscillator.connect(volume).connect(context.destination);
    oscillator.start();
    oscillator.stop(now + seconds);
    return () => volume.disconnect();
  }
}
