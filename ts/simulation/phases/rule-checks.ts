import { RetickError } from '../../../bindings/errors.js';
import { describePlace } from '../state/places.js';
import { computeStateHash } from '../state/state-hash.js';
import { StateView } from '../state/state-view.js';
import type { World } from '../world/world.js';
import type { PhaseName } from './phases.js';
import { isSimulating, type TickObserver } from './schedule.js';

const CYCLE_MEMBERS_SHOWN = 10;

function isAscending(rows: Int32Array): boolean {
  for (let i = 1; i < rows.length; i++) if (rows[i] < rows[i - 1]) return false;
  return true;
}

/** In development: the rules of phases, filters, declared writes and ownership that types alone cannot enforce. */
export class RuleChecks implements TickObserver {
  private readonly view: StateView;
  private hashBefore = '';
  private cycleSize = 0;

  constructor(private readonly world: World) {
    this.view = new StateView(world.core);
  }

  beforeFrame(): void {
    this.checkFilterOrder('The view');
  }

  beforeSystem(_name: string, _tick: number, phase: PhaseName): void {
    if (!isSimulating(phase)) this.hashBefore = computeStateHash(this.world.core.buffer);
  }

  afterSystem(name: string, _tick: number, phase: PhaseName): void {
    this.checkFilterOrder(name);
    if (!isSimulating(phase) && computeStateHash(this.world.core.buffer) !== this.hashBefore) {
      throw new RetickError(
        'WrongPhase',
        `${name} changed the state. Re-simulation skips ${phase}, so it may only read.`,
      );
    }
    const undeclared = this.view.findUndeclaredWrite();
    if (undeclared) {
      throw new RetickError(
        'UndeclaredWrite',
        `${name} wrote ${describePlace(undeclared)}, which its \`writes\` does not list.`,
      );
    }
  }

  afterTick(tick: number): void {
    const cycle = this.world.store.findCycles();
    if (cycle.length <= this.cycleSize) return;
    this.cycleSize = cycle.length;
    const shown =
      cycle.subarray(0, CYCLE_MEMBERS_SHOWN).join(', ') + (cycle.length > CYCLE_MEMBERS_SHOWN ? ', …' : '');
    console.warn(
      `Retick: on tick ${tick}, an ownership cycle keeps these entities from ever despawning: ${shown}. Make one of its fields \`entity\` instead of \`owned\`.`,
    );
  }

  /** The list refuses `sort` and `reverse`, but cannot refuse a write to an element. */
  private checkFilterOrder(culprit: string): void {
    for (const filter of this.world.filters) {
      const { entities } = filter;
      if (isAscending(entities)) continue;
      entities.set(entities.slice().sort());
      throw new RetickError(
        'FilterChanged',
        `${culprit} changed the order of ${filter.constructor.name}.entities. Sort a copy instead.`,
      );
    }
  }
}
