import type { RelayInputProvider } from '../../../network/client/index.js';
import { Replay, type ECSRunner, type ReplayRecorder } from '../../../index.js';
import { button, download, element } from '../ui/dom.js';
import { describeOmissions } from '../ui/replay-text.js';

/** Buttons that save the match so far, and the room's desync report. */
export function downloadButtons(
  runner: ECSRunner,
  recorder: ReplayRecorder | undefined,
  provider: RelayInputProvider | undefined,
): HTMLElement {
  const note = element('span', { className: 'dim', role: 'status' });
  const row = element('div', { className: 'row' });
  /** `save` gives what there is to say of the file. */
  const addSaver = (label: string, save: () => Promise<string>): void => {
    row.append(
      button(
        label,
        () =>
          void save()
            .catch(String)
            .then((text) => (note.textContent = text)),
      ),
    );
  };
  if (recorder) {
    addSaver('Save replay', async () => {
      const bytes = recorder.bytes();
      download(`tick-${runner.Simulation.verifiedTick}.replay`, bytes);
      return `The replay is saved. ${describeOmissions(Replay.parse(bytes))}`;
    });
  }
  if (provider) {
    addSaver('Save desync report', async () => {
      const bytes = await provider.fetchDesyncReport();
      if (bytes) download(`tick-${runner.Simulation.verifiedTick}.desync`, bytes);
      return bytes ? '' : 'This room has had no desync.';
    });
  }
  row.append(note);
  return row;
}
