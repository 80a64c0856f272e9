import {
  AbstractInputProvider,
  BotInputs,
  ECSConfig,
  ECSSystem,
  EntitiesManager,
  Prefab,
  type IECSSystem,
} from 'retick';
import {
  Cockpit,
  Driver,
  Pilot,
  Pilots,
  Plan,
  Player,
  PlayerJoined,
  PlayerLeft,
  Profile,
  Score,
  SeatChange,
  Seated,
} from '../gen/core.js';
import { playing } from '../playing.js';
import { FULL_FIELD, shardOf } from '../rules.js';
import { Seats } from '../seats.js';

const NEW_PILOT = Prefab.create().with(Pilot).with(Score).with(Cockpit).with(Plan);

/** Decides who is in each seat: a player, a bot that stands in for one, or a bot that makes up the numbers. */
@ECSSystem()
export class RosterSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly config: ECSConfig,
    private readonly inputs: AbstractInputProvider,
    private readonly bots: BotInputs,
    private readonly entities: EntitiesManager,
    private readonly seats: Seats,
    private readonly player: Player,
    private readonly pilot: Pilot,
    private readonly cockpit: Cockpit,
    private readonly pilots: Pilots,
    private readonly seated: Seated,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerLeft)) {
      this.vacate(data.slot);
      this.seated.emit(tick, { seat: data.slot, change: SeatChange.Left });
    }
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerJoined)) {
      // A newcomer does not inherit a bot's points.
      this.vacate(data.slot);
      this.fill(data.slot, Driver.Player);
      this.seated.emit(tick, { seat: data.slot, change: SeatChange.Joined });
    }
    for (const { data } of this.inputs.collectTickRPCs(tick, Profile))
      this.player.name.set(data.slot, data.name);

    const { maxPlayers } = this.config;
    for (let seat = maxPlayers - 1; seat >= 0 && this.pilots.length > FULL_FIELD; seat--)
      if (this.seats.driverOf(seat) === Driver.Bot) this.vacate(seat);
    for (let seat = 0; seat < maxPlayers && this.pilots.length < FULL_FIELD; seat++)
      if (this.seats.pilotOf(seat) < 0) this.fill(seat, Driver.Bot);
    for (const pilot of this.pilots) this.handOver(pilot, tick);
  }

  private handOver(pilot: number, tick: number): void {
    const { driver } = this.cockpit.unsafe;
    if (driver[pilot] === Driver.Bot) return;
    const seat = this.pilot.unsafe.seat[pilot];
    const isHere = this.bots.seatOf(seat) === 'playing';
    if (isHere === (driver[pilot] === Driver.Player)) return;
    driver[pilot] = isHere ? Driver.Player : Driver.StandIn;
    this.seated.emit(tick, { seat, change: isHere ? SeatChange.Returned : SeatChange.StoodIn });
  }

  private fill(seat: number, driver: Driver): void {
    const pilot = this.entities.createEntity(NEW_PILOT, shardOf(seat));
    this.pilot.unsafe.seat[pilot] = seat;
    this.cockpit.unsafe.driver[pilot] = driver;
    this.player.pilot.set(seat, pilot);
  }

  private vacate(seat: number): void {
    const pilot = this.seats.pilotOf(seat);
    if (pilot >= 0) this.entities.removeEntity(pilot);
    this.bots.release(seat);
  }
}
