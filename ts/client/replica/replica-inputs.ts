import type { InputSchema } from '../../../schema/model.js';
import type { InputSink } from '../../core/inputs/input.js';
import type { ProposedInput, Welcome } from '../../protocol/index.js';
import { HeldInputs, RETRY_REFUSED_HELD_MS } from '../match/held-inputs.js';

/** Past this the game is asked for no more, as a lockstep client at the end of its window is not. */
const MAX_UNANSWERED = 1024;
/** A replica predicts nothing, so each input takes the first tick that is open when it arrives. */
const EARLIEST_TICK = 0;

/** A replica's inputs, from the moment they are read until the relay has dealt with them. */
export class ReplicaInputs {
  private readonly held = new HeldInputs();
  private unanswered: ProposedInput[] = [];
  private sentSeq = 0;
  private nextSeq = 1;
  private fps = 1;
  /** The tick that the game was last asked about. */
  private tick = 0;

  constructor(private readonly schemas: readonly InputSchema[]) {}

  get full(): boolean {
    return this.unanswered.length >= MAX_UNANSWERED;
  }

  /** Asks the game for one tick's inputs. The ticks rise, and are never before `earliestTick`. */
  read(earliestTick: number, drain: (tick: number, sink: InputSink) => void): void {
    this.tick = Math.max(this.tick + 1, earliestTick);
    drain(this.tick, this.take);
    this.held.takeDue(this.tick, this.add);
  }

  takeUnsent(): readonly ProposedInput[] | undefined {
    const { sentSeq } = this;
    this.sentSeq = this.nextSeq - 1;
    return this.sentSeq > sentSeq ? this.unanswered.filter(({ seq }) => seq > sentSeq) : undefined;
  }

  /** Call for each new socket. */
  takeSeat({ resumed, lastSeq, fps }: Welcome): void {
    if (!resumed) this.unanswered = [];
    this.acknowledge(lastSeq, true);
    this.nextSeq = (this.unanswered.at(-1)?.seq ?? lastSeq) + 1;
    this.sentSeq = lastSeq;
    this.fps = fps;
  }

  acknowledge(lastSeq: number, released: boolean): void {
    while (this.unanswered[0]?.seq <= lastSeq) this.unanswered.shift();
    if (released) this.held.resendAll();
  }

  /** Returns the input, if it was still waiting for an answer. */
  refuse(seq: number): ProposedInput | undefined {
    const input = this.unanswered.find((candidate) => candidate.seq === seq);
    if (input) this.held.retry(input.type, this.tick + (RETRY_REFUSED_HELD_MS / 1000) * this.fps);
    return input;
  }

  private readonly take = (type: number, payload: Uint8Array): void => {
    if (this.schemas[type].held) this.held.set(type, payload);
    else this.add(type, payload.slice());
  };

  private readonly add = (type: number, payload: Uint8Array): void => {
    this.unanswered.push({ seq: this.nextSeq++, tick: EARLIEST_TICK, type, payload });
  };
}
