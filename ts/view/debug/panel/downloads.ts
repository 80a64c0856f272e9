import type { RelayInputProvider } from '../../../network/client/index.js';
import type { ECSRunner, ReplayRecorder } from '../../../index.js';
import { button, download, element } from '../ui/dom.js';

/** Buttons that save the match so far, and the room's desync report. */
export function downloadButtons(
  runner: ECSRunner,
  recorder: ReplayRecorder | undefined,
  provider: RelayInputProvider | undefined,
): HTMLElement {
  const note = element('span', { className: 'dim', role: 'status' });
  const saver = (
    label: string,
    extension: string,
    fetchBytes: () => Promise<Uint8Array | undefined>,
  ): HTMLElement => {
    const save = async (): Promise<void> => {
      const bytes = await fetchBytes();
      note.textContent = bytes ? '' : 'This room has had no desync.';
      if (bytes) download(`tick-${runner.Simulation.verifiedTick}.${extension}`, bytes);
    };
    return button(label, () => void save().catch((error: unknown) => (note.textContent = String(error))));
  };
  const row = element('div', { className: 'row' });
  if (recorder) row.append(saver('Save replay', 'replay', async () => recorder.bytes()));
  if (provider) row.append(saver('Save desync report', 'desync', () => provider.fetchDesyncReport()));
  row.append(note);
  return row;
}
