import { RetickError } from '../../../bindings/errors.js';
import { rt_phase } from '../../../bindings/limits.js';
import type { Timeline } from '../../../bindings/rollback/timeline.js';
import type { Subscription } from '../emitter.js';
import type { InputClass } from '../inputs/input.js';
import type { RPCReader } from '../inputs/rpc-reader.js';
import type { World } from '../world/world.js';
import { PHASE_NAMES, PhaseWitness, type PhaseClock, type PhaseName } from './phases.js';
import type { Subsystem, SubsystemClass } from './subsystem.js';
import type { Method } from './subsystems.js';
import type { IECSSystem, SystemClass, SystemStatics } from './system.js';

/** Watches ticks, new and re-simulated. An error that it throws around a system counts as that system's. */
export interface TickObserver {
  beforeTick?(tick: number): void;
  beforeSystem?(name: string, tick: number, phase: PhaseName): void;
  afterSystem?(name: string, tick: number, phase: PhaseName): void;
  /** After the boundary. */
  afterTick?(tick: number): void;
}

interface Step {
  readonly name: string;
  readonly system: IECSSystem;
  readonly predicted?: boolean;
}

/** Whether a phase may change the state, and is therefore run again after a rollback. */
export function isSimulating(phase: PhaseName): boolean {
  return phase !== 'harvest' && phase !== 'sync';
}

function isPredicted(Kind: SystemStatics & { readonly name: string }, instance: object): boolean {
  const { name, predicted = false } = Kind;
  if (typeof predicted === 'boolean' && Reflect.get(instance, 'predicted') !== true) return predicted;
  throw new RetickError('BadSystem', `${name}.predicted must be static, and true or false.`);
}

function refuseAsync(method: unknown, name: string): void {
  if (Object.prototype.toString.call(method) !== '[object AsyncFunction]') return;
  throw new RetickError(
    'BadSystem',
    `${name} is async, so what follows an await would run outside its tick.`,
  );
}

/** The systems and hooks of a game, phase by phase. */
export class Schedule implements PhaseClock {
  phase: PhaseName | undefined;
  tick = 0;
  /** The system that is running, or that ran last. */
  running = '';
  observers: readonly TickObserver[] = [];
  /** Takes what a harvest hook throws. Other clients skip that hook, so it must not stop the tick. */
  onHarvestError: (error: unknown) => void = () => {};
  /** By `rt_phase`. */
  private readonly steps: Step[][] = PHASE_NAMES.map(() => []);

  constructor(
    private readonly world: World,
    private readonly timeline: Timeline,
    private readonly inputs: RPCReader,
  ) {}

  addSystem(Kind: SystemClass): void {
    const system = this.world.get(Kind);
    const { name, phase = 'simulateA' } = Kind;
    if (typeof system.update !== 'function')
      throw new RetickError('BadSystem', `${name} is listed as a system but has no update method.`);
    if (phase !== 'simulateA' && phase !== 'simulateB') {
      throw new RetickError(
        'BadSystem',
        `${name}.phase must be 'simulateA' or 'simulateB'. For the other phases, write a subsystem.`,
      );
    }
    refuseAsync(Reflect.get(system, 'update'), `${name}.update`);
    const predicted = isPredicted(Kind, system);
    this.steps[rt_phase[phase]].push({ name, system: this.guarded(system, Kind, phase), predicted });
  }

  /** For a part of the engine that must run before any of the game's systems. */
  addFirst(name: string, system: IECSSystem): void {
    this.steps[rt_phase.simulateA].unshift({ name, system });
  }

  /** For physics, which runs after every step of `simulateA` so far. */
  addLast(name: string, system: IECSSystem): void {
    this.steps[rt_phase.simulateA].push({ name, system });
  }

  addSubsystem(subsystem: Subsystem): void {
    const { methods = {} } = subsystem.constructor as SubsystemClass;
    for (const [method, signature] of Object.entries(methods)) {
      if ('input' in signature) this.addDispatch(subsystem, method, signature.input);
    }
    for (const phase of PHASE_NAMES) {
      const hook = Reflect.get(subsystem, phase) as Method | undefined;
      if (hook) this.addHook(subsystem, phase, hook);
    }
  }

  observe(observer: TickObserver): Subscription {
    this.observers = [...this.observers, observer];
    return {
      unsubscribe: () => void (this.observers = this.observers.filter((other) => other !== observer)),
    };
  }

  /** Hands `wrapper` the running of each system and hook that may change the state. */
  wrapSimulatingSteps(wrapper: (update: (tick: number) => void, tick: number) => void): void {
    for (const phase of PHASE_NAMES.filter(isSimulating)) {
      this.steps[rt_phase[phase]] = this.steps[rt_phase[phase]].map(({ name, system, predicted }) => {
        const update = (tick: number): void => system.update(tick);
        return { name, system: { update: (tick) => wrapper(update, tick) }, predicted };
      });
    }
  }

  /** Everything between the beginning of a tick and its end. */
  runTick(tick: number, resimulating: boolean): void {
    this.tick = tick;
    for (let phase = 0; phase < rt_phase.sync; phase++) {
      const steps = this.steps[phase];
      if (steps.length === 0 || (resimulating && phase === rt_phase.harvest)) continue;
      if (phase === rt_phase.boundary) {
        this.timeline.retire();
        this.world.expireIndices();
      }
      this.runPhase(PHASE_NAMES[phase], steps);
    }
  }

  /** Those that replicas run, in order. */
  get predictedNames(): string[] {
    return this.steps.flat().flatMap(({ name, predicted }) => (predicted ? name : []));
  }

  /** The first `count` of those. Observers watch only whole ticks, which this is not. */
  runPredicted(tick: number, count: number): void {
    this.tick = tick;
    for (const phase of ['simulateA', 'simulateB'] as const) {
      this.phase = phase;
      for (const { name, system, predicted } of this.steps[rt_phase[phase]]) {
        if (!predicted || count-- <= 0) continue;
        this.running = name;
        system.update(tick);
      }
    }
  }

  runSync(): void {
    this.tick = this.timeline.tick;
    try {
      this.runPhase('sync', this.steps[rt_phase.sync]);
    } finally {
      this.leavePhase();
    }
  }

  /** Call it when `runTick` has thrown. */
  leavePhase(): void {
    this.phase = undefined;
  }

  // No `try` here: V8 inlines systems into this method, and optimises a loop less well inside one.
  private runPhase(phase: PhaseName, steps: readonly Step[]): void {
    if (steps.length === 0) return;
    const { tick, observers } = this;
    this.phase = phase;
    for (let index = 0; index < steps.length; index++) {
      const { name, system } = steps[index];
      this.running = name;
      for (let i = 0; i < observers.length; i++) observers[i].beforeSystem?.(name, tick, phase);
      system.update(tick);
      for (let i = 0; i < observers.length; i++) observers[i].afterSystem?.(name, tick, phase);
    }
    this.leavePhase();
  }

  private addHook(subsystem: Subsystem, phase: PhaseName, hook: Method): void {
    const name = `${subsystem.name}.${phase}`;
    refuseAsync(hook, name);
    const witness = new PhaseWitness(phase, this.world, this);
    const update = (): void => {
      try {
        hook.call(subsystem, witness);
      } catch (error) {
        if (phase !== 'harvest') throw error;
        this.onHarvestError(error);
      }
    };
    const Kind = subsystem.constructor as SubsystemClass;
    const simulates = phase === 'simulateA' || phase === 'simulateB';
    const system = simulates ? this.guarded({ update }, Kind, phase) : { update };
    this.steps[rt_phase[phase]].push({ name, system, predicted: simulates && isPredicted(Kind, subsystem) });
  }

  /** The condition becomes part of the step, so every check of a system covers it, and other steps pay nothing. */
  private guarded(
    system: IECSSystem,
    Kind: SystemStatics & { readonly name: string },
    phase: 'simulateA' | 'simulateB',
  ): IECSSystem {
    const refuse = (problem: string): never => {
      throw new RetickError('BadSystem', `${Kind.name}.runIf ${problem}.`);
    };
    if (!('runIf' in Kind)) return 'runIf' in system ? refuse('must be static') : system;
    const { runIf } = Kind;
    if (typeof runIf !== 'function') return refuse('must be a function. An import cycle can cause this');
    refuseAsync(runIf, `${Kind.name}.runIf`);
    const state = new PhaseWitness(phase, this.world, this) as Parameters<typeof runIf>[0];
    return {
      update(tick) {
        const runs: unknown = runIf.call(Kind, state);
        if (runs === true) system.update(tick);
        else if (runs !== false) refuse(`must return true or false, not ${String(runs)}`);
      },
    };
  }

  private addDispatch(subsystem: Subsystem, method: string, input: InputClass): void {
    const target = Reflect.get(subsystem, method) as Method;
    refuseAsync(target, `${subsystem.name}.${method}`);
    const update = (tick: number): void => {
      for (const { data, meta } of this.inputs.collect(tick, input)) target.call(subsystem, data, meta);
    };
    const predicted = isPredicted(subsystem.constructor, subsystem);
    this.steps[rt_phase.simulateA].push({
      name: `${subsystem.name}.${method}`,
      system: { update },
      predicted,
    });
  }
}
