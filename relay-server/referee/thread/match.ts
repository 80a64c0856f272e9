import { describeUnknownKey } from '../../../schema/known-keys.js';
import { ECSConfig, ECSRunner, type GameModule, type Signal } from '../../../ts/index.js';
import { gameOf } from '../../../ts/simulation/runner/options.js';
import type { SchemaClass } from '../../../ts/simulation/world/world.js';
import type { Inspection } from '../../../ts/simulation/inspection/inspection.js';
import { WorldInspector } from '../../../ts/simulation/inspection/world-inspector.js';
import { SealedInputProvider } from '../../../ts/network/log/play.js';
import { decodeStretch, type LogEntry, unpack } from '../../../ts/network/protocol/index.js';
import { type RefereeRules, Snapshot } from '../../../ts/network/replication/index.js';
import type { RefereeFigures } from '../../../ts/network/replication/telemetry.js';
import type { FinalState, VerifiedSignal } from '../../hooks.js';
import { packQuickly } from '../../support/pack.js';
import { sha256Hex } from '../../support/sha256.js';
import type { OpenOrder, Question, Report, SeatOrder, TickReport, TicksOrder } from '../messages.js';
import { Gauges } from './gauges.js';
import { scratchBytesWithSeats, Seats } from './seats.js';

export interface RefereedGame extends GameModule {
  readonly referee?: RefereeRules;
}

const RULE_NAMES: Record<keyof RefereeRules, true> = {
  relevance: true,
  result: true,
  codecs: true,
  serverSignals: true,
};

/** A misspelt `relevance` would show every replica everything, so unknown names are refused. */
export function checkGame({ referee = {} }: RefereedGame): void {
  const known = Object.keys(RULE_NAMES).join(', ');
  if (typeof referee !== 'object' || referee === null)
    throw new Error(`The game's \`referee\` export must be an object, with any of ${known}.`);
  const mistake = describeUnknownKey("The game's `referee` export", referee, RULE_NAMES);
  if (mistake !== undefined) throw new Error(mistake);
}

/** The game itself, played on a room's sealed log. */
export class RefereedMatch {
  private readonly seats: Seats;
  private readonly gauges: Gauges | undefined;
  private readonly heard = new Set<Signal<unknown>>();
  private readonly signals: VerifiedSignal[] = [];

  private constructor(
    private readonly runner: ECSRunner,
    private readonly rules: RefereeRules,
    private readonly order: OpenOrder,
    private readonly entries: LogEntry[],
    private readonly report: (report: Report) => void,
    measures: boolean,
  ) {
    for (const [slot, payload] of order.properties) runner.Simulation.properties.set(slot, payload);
    this.gauges = measures ? new Gauges(runner) : undefined;
    this.seats = new Seats(runner, rules, order.reportedTick, this.gauges);
    // A system may ask for a signal in the middle of a match, and subscribers run after this.
    if (order.reportsSignals) runner.Simulation.onVerified.subscribe(() => this.listenToSignals());
  }

  static async open(
    game: RefereedGame,
    order: OpenOrder,
    measures: boolean,
    report: (report: Report) => void,
  ): Promise<RefereedMatch> {
    const { schema, referee = {} } = game;
    const own = new ECSConfig({ ...game.config, ...order.config });
    const config = { ...game.config, ...order.config, scratchBytes: scratchBytesWithSeats(schema, own) };
    const entries: LogEntry[] = [];
    const state = order.checkpoint && unpack(order.checkpoint);
    const roomData = order.roomData && unpack(order.roomData);
    const inputProvider = new SealedInputProvider({ state, roomData }, () => entries);
    const options = { ...gameOf(game), config, inputProvider };
    return new RefereedMatch(await ECSRunner.create(options), referee, order, entries, report, measures);
  }

  get tick(): number {
    return this.runner.Simulation.tick;
  }

  play({ bundle, checkpoint }: TicksOrder): void {
    const { sealedTick, entries } = decodeStretch(bundle);
    let next = 0;
    for (let tick = this.runner.Simulation.tick + 1; tick <= sealedTick; tick++) {
      this.entries.length = 0;
      while (entries[next]?.tick === tick) this.entries.push(entries[next++]);
      this.report(this.playTick(tick, checkpoint && tick === sealedTick));
    }
  }

  seat(order: SeatOrder): void {
    this.seats.place(order);
    const deltas = this.seats.takeDeltas();
    if (deltas.length > 0) this.report({ type: 'deltas', deltas });
  }

  answer(question: Question): RefereeFigures | Inspection | undefined {
    if (question.about === 'figures') return this.gauges?.read();
    return this.runner.get(WorldInspector).inspect(question.query);
  }

  finalState(): FinalState {
    const { runner } = this;
    const { tick } = runner.Simulation;
    const hash = runner.Simulation.hashAt(tick);
    return { tick, hash, snapshot: Snapshot.capture(runner).bytes, result: this.rules.result?.(runner) };
  }

  dispose(): void {
    this.runner.dispose();
  }

  private playTick(tick: number, checkpoint: boolean): TickReport {
    const { runner, seats } = this;
    const { hashIntervalTicks, reportedTick } = this.order;
    seats.beforeTick(this.entries);
    runner.step();
    this.gauges?.endTick();
    seats.afterTick();
    const signals = this.signals.splice(0);
    const state = checkpoint ? runner.Simulation.exportView(tick) : undefined;
    return {
      type: 'tick',
      tick,
      // The view lasts only until the hash below.
      checkpoint: state && { state: packQuickly('state', tick, state), digest: sha256Hex(state) },
      hash: tick % hashIntervalTicks === 0 ? runner.Simulation.hashAt(tick) : undefined,
      signals: tick > reportedTick ? signals : [],
      deltas: seats.takeDeltas(),
    };
  }

  private listenToSignals(): void {
    for (const signal of this.runner.signals) {
      if (this.heard.has(signal)) continue;
      this.heard.add(signal);
      const name = (signal.constructor as Partial<SchemaClass>).schemaName ?? signal.constructor.name;
      signal.Verified.subscribe(({ tick, data }) =>
        this.signals.push({ name, tick, data: data as VerifiedSignal['data'] }),
      );
    }
  }
}
