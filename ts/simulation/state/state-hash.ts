import { Core } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import { CoreState, formatHash, LIVE } from '../../../bindings/rollback/state.js';

/** 16 hex digits over the state in `runner.Simulation.mem.buffer` as it is now, and over nothing else in it. */
export function computeStateHash(buffer: ArrayBufferLike): string {
  const core = Core.of(buffer);
  if (core) return formatHash(new CoreState(core).hash(LIVE));
  throw new RetickError(
    'NotAState',
    'computeStateHash takes runner.Simulation.mem.buffer itself, not a copy or a view. To keep a state, use Simulation.exportState.',
  );
}
