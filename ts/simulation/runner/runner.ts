import { Core } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import { DataChecks } from '../checks/data-checks.js';
import type { DeterminismError } from '../checks/determinism-error.js';
import { DevelopmentChecks } from '../checks/development-checks.js';
import { SyncChecker } from '../checks/sync-checker.js';
import { MathOps } from '../math/index.js';
import { loadModuleFor, scratchForData } from '../compiled/game-module.js';
import { ECSConfig, overrideConfig } from '../config.js';
import { DataStore } from '../data/data-store.js';
import { gameDataOf } from '../data/game-data.js';
import { devHook } from './dev-hook.js';
import type { AbstractInputProvider } from './input-provider.js';
import type { AddRPC, DrainInputs } from '../inputs/input.js';
import { LocalInputProvider } from './local-input-provider.js';
import { engineOf } from '../phases/engines.js';
import { RuleChecks } from '../phases/rule-checks.js';
import { Subsystems } from '../phases/subsystems.js';
import { declareWrites } from '../phases/writes.js';
import { PastLogs } from '../world/rewind.js';
import type { Signal } from '../world/signal.js';
import type { Class } from '../world/injection.js';
import { checkRunnerOptions, gameOf, type GameModule, type RunnerOptions } from './options.js';
import { assembleParts, type Parts } from '../rollback/parts.js';
import { rulesIdOf } from './rules-id.js';
import { Simulation, type SystemFailure } from '../rollback/simulation.js';

type Options = RunnerOptions & GameModule;

const usedProviders = new WeakSet<AbstractInputProvider>();

function failureAsError({ tick, system, error }: SystemFailure): RetickError {
  const code = error instanceof RetickError ? error.code : 'SystemFailed';
  const reason = error instanceof Error ? error.message : String(error);
  return new RetickError(code, `${system} failed on tick ${tick}: ${reason}`, { cause: error });
}

/** One running game: its world, its systems and the source of its inputs. */
export class ECSRunner {
  readonly Simulation: Simulation;
  readonly schema: Schema;
  readonly config: ECSConfig;
  readonly subsystems: Subsystems;
  /** What it was created from, without what belongs to this client alone. */
  readonly game: GameModule;
  /** Sends an input with the next tick, from outside `drainInputs`: a click on a button, say. */
  readonly addRPC: AddRPC;
  /** @internal The tick that `setup` left: 0, or that of a snapshot which it restored. A replay knows it beforehand. */
  firstTick: number | undefined;
  /** @internal */
  readonly development: boolean;
  /** @internal */
  readonly warn: (warning: DeterminismError) => void;
  private stage: 'created' | 'started' | 'disposed' = 'created';
  private ruleChecks?: RuleChecks;
  private dataChecks?: DataChecks;
  /** Storing a fraction would make garbage in other games too. */
  private readonly stampsInputs: boolean;
  private busy = false;
  private unreported: SystemFailure | undefined;

  /** @internal */
  constructor(
    private readonly parts: Parts,
    readonly InputProviderInstance: AbstractInputProvider,
    options: Options,
  ) {
    this.game = gameOf(options);
    this.schema = options.schema;
    this.stampsInputs = options.schema.inputs.some(({ seen }) => seen);
    this.config = parts.world.config;
    this.Simulation = new Simulation(parts);
    this.addRPC = parts.outbox.addRPC;
    this.drainInputs = options.drainInputs;
    this.development = options.development ?? false;
    this.warn = options.onWarning ?? ((warning) => console.warn(warning));
    this.subsystems = new Subsystems(parts.world, this.addRPC, this.development);
    this.Simulation.onError.subscribe(options.onError ?? ((failure) => (this.unreported = failure)));
    if (options.onStateLoaded) this.Simulation.onStateLoaded.subscribe(options.onStateLoaded);
  }

  /** What the generated `createRunner` calls. */
  static async create(options: Options): Promise<ECSRunner> {
    checkRunnerOptions(options);
    const { schema, inputProvider: provider = new LocalInputProvider() } = options;
    if (!Array.isArray(options.systems))
      throw new RetickError('BadSystem', '`systems` must be a list of classes.');
    const ownConfig = new ECSConfig(options.config);
    const data = gameDataOf(options.data);
    if (usedProviders.has(provider))
      throw new RetickError('BadDependency', 'An input provider serves one runner. Make a new one.');
    usedProviders.add(provider);
    devHook()?.onOpening(provider);
    let parts: Parts | undefined;
    try {
      const engine = engineOf(schema);
      const [module] = await Promise.all([
        loadModuleFor(options.systems, schema),
        MathOps.init(),
        engine?.load?.(),
      ]);
      const start = await provider.open({
        schema,
        config: ownConfig,
        rulesId: rulesIdOf(options),
        dataHashes: data.hashes,
        hasSetup: !!options.setup,
      });
      const config = start.config ? overrideConfig(options.config, start.config) : ownConfig;
      const store = new DataStore(data, start.roomData);
      const scratchBytes = config.scratchBytes + scratchForData(options.systems, store);
      const core = await Core.create(module, schema, { ...config, scratchBytes }, engine?.scratch);
      parts = assembleParts(core, config);
      parts.world.provide(store);
      const runner = new ECSRunner(parts, provider, options);
      runner.firstTick = start.firstTick;
      runner.buildSystems(options);
      await runner.attachChecks(options);
      await options.setup?.(runner);
      runner.firstTick = runner.Simulation.endSetup();
      if (start.state) runner.Simulation.loadState(start.state);
      provider.attach(runner.Simulation, runner);
      devHook()?.onBuilt(provider, runner.Simulation);
      return runner;
    } catch (error) {
      parts?.world.constants.close();
      parts?.outside.dispose();
      provider.close();
      throw error;
    }
  }

  /** The function that supplies the local player's inputs. It can be replaced at any time. */
  get drainInputs(): DrainInputs | undefined {
    return this.parts.outbox.drainInputs;
  }

  set drainInputs(drainInputs: DrainInputs | undefined) {
    this.parts.outbox.drainInputs = drainInputs;
  }

  /** @internal Every signal that has been asked for. */
  get signals(): readonly Signal<unknown>[] {
    return this.parts.signals.signals;
  }

  /** Anything that a system could ask for, and the systems themselves. */
  get<T extends object>(Wanted: Class<T>): T {
    return this.parts.world.get(Wanted);
  }

  /** Lets `update` run ticks. */
  start(): void {
    if (this.stage === 'created') this.stage = 'started';
  }

  /** Call it from the render loop. It runs the ticks that are due and then the subscribers; before `start`, nothing. */
  update(elapsedMs: number): void {
    if (typeof elapsedMs !== 'number' || Number.isNaN(elapsedMs))
      throw new RetickError(
        'BadValue',
        `update takes the milliseconds since the last call, not ${elapsedMs}.`,
      );
    if (this.stage !== 'started') return;
    this.enterFrame();
    try {
      // A first animation frame is often stamped earlier than the `performance.now()` read just before it.
      this.InputProviderInstance.update(Math.max(0, elapsedMs));
    } finally {
      this.leaveFrame();
    }
    this.throwUnreported();
  }

  /** Runs some ticks and then the subscribers, with no clock. */
  step(ticks = 1): void {
    if (!Number.isInteger(ticks) || ticks < 0)
      throw new RetickError('BadValue', `step takes a number of ticks, not ${ticks}.`);
    if (this.stage === 'disposed') throw new RetickError('Disposed', 'This runner has been disposed.');
    this.enterFrame();
    try {
      this.InputProviderInstance.step(ticks);
    } finally {
      this.leaveFrame();
    }
    this.throwUnreported();
  }

  /** Closes the provider and ends every signal subscription. The state stays readable. */
  dispose(): void {
    if (this.stage === 'disposed') return;
    this.stage = 'disposed';
    this.parts.signals.dispose();
    this.parts.world.constants.close();
    this.InputProviderInstance.close();
    this.parts.outside.dispose();
  }

  private buildSystems({ systems, signals = [], subsystems = [] }: Options): void {
    const { world, schedule, reader } = this.parts;
    this.InputProviderInstance.reader = reader;
    for (const instance of [this, this.config, this.Simulation, this.subsystems, this.InputProviderInstance])
      world.provide(instance);
    for (const Kind of signals) world.get(Kind);
    for (const Kind of subsystems) this.subsystems.register(Kind);
    for (const Kind of systems) schedule.addSystem(Kind);
    for (const subsystem of this.subsystems) schedule.addSubsystem(subsystem);
    engineOf(world.schema)?.attach(world, schedule);
    for (const [name, log] of world.get(PastLogs).byName) schedule.addFirst(name, log);
    declareWrites(world, [...systems, ...subsystems]);
  }

  private async attachChecks({ development, syncTest }: Options): Promise<void> {
    const { world, schedule } = this.parts;
    const { guard } = world.get(DataStore);
    const mode = syncTest ? 'syncTest' : development ? 'development' : 'release';
    if (guard.roundBytes > 0) this.dataChecks = new DataChecks(guard, this.Simulation, schedule, mode);
    if (development) {
      this.ruleChecks = new RuleChecks(world);
      schedule.observe(this.ruleChecks);
      DevelopmentChecks.attach(schedule, this.Simulation.view(), this.warn);
    }
    if (syncTest) await SyncChecker.attach(this.Simulation, this.parts, syncTest === true ? {} : syncTest);
  }

  private enterFrame(): void {
    if (this.busy)
      throw new RetickError('InsideTick', 'A system or a subscriber cannot call update or step.');
    this.ruleChecks?.beforeFrame();
    this.busy = true;
  }

  private leaveFrame(): void {
    if (this.stampsInputs)
      this.parts.world.shownAt = this.Simulation.tick - 1 + this.Simulation.interpolationFactor;
    try {
      this.parts.schedule.runSync();
      this.parts.signals.deliver();
      this.dataChecks?.afterFrame();
    } finally {
      this.busy = false;
    }
  }

  private throwUnreported(): void {
    const { unreported } = this;
    this.unreported = undefined;
    if (unreported) throw failureAsError(unreported);
    this.parts.signals.rethrow();
  }
}
