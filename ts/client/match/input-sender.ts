import {
  type ClientMessage,
  type Clock,
  HEARTBEAT_INTERVAL_MS,
  MAX_INPUTS_PER_MESSAGE,
  MAX_MESSAGE_BYTES,
  type ProposedInput,
} from '../../protocol/index.js';

/** More than the wire spends on an input besides its payload. */
const INPUT_OVERHEAD_BYTES = 32;

/** Ends a player's frame: sends its inputs in messages that the relay takes, or else a heartbeat if one is due. */
export class InputSender {
  private lastSentAtMs = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly send: (message: ClientMessage) => void,
  ) {}

  endFrame(inputs: readonly ProposedInput[] | undefined): void {
    const nowMs = this.clock.now();
    if (!inputs && nowMs - this.lastSentAtMs < HEARTBEAT_INTERVAL_MS) return;
    this.lastSentAtMs = nowMs;
    if (inputs) this.sendInputs(inputs);
    else this.send({ type: 'Heartbeat' });
  }

  private sendInputs(inputs: readonly ProposedInput[]): void {
    let first = 0;
    let bytes = 0;
    for (let index = 0; index < inputs.length; index++) {
      const inputBytes = inputs[index].payload.length + INPUT_OVERHEAD_BYTES;
      if (index - first === MAX_INPUTS_PER_MESSAGE || bytes + inputBytes > MAX_MESSAGE_BYTES) {
        this.send({ type: 'Inputs', inputs: inputs.slice(first, index) });
        first = index;
        bytes = 0;
      }
      bytes += inputBytes;
    }
    this.send({ type: 'Inputs', inputs: first === 0 ? inputs : inputs.slice(first) });
  }
}
