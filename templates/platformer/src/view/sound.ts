let audio: AudioContext | undefined;

// A browser lets a page make sound only after a key or a tap.
for (const gesture of ['keydown', 'pointerup'])
  addEventListener(gesture, () => (audio ??= new AudioContext()));

/** A tone that slides from one pitch to another as it fades. */
export function chirp([from, to]: readonly [number, number], seconds: number, volume: number): void {
  if (audio?.state !== 'running') return;
  const [tone, fade] = [new OscillatorNode(audio, { type: 'triangle' }), new GainNode(audio)];
  const [start, end] = [audio.currentTime, audio.currentTime + seconds];
  tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  fade.gain.setValueAtTime(volume, start).linearRampToValueAtTime(0, end);
  tone.connect(fade).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
