import type { ECSRunner, Tracks } from 'retick';
import { Cockpit, Health, Match, Phase, Pilot, Score, Ship } from '../game/gen/core.js';
import { MATCH, SHIP, TICKS_PER_SECOND } from '../game/rules.js';
import { Seats } from '../game/seats.js';
import { PILOTS } from '../view/palette.js';
import { byId, element, setText } from './dom.js';
import { pilotName } from './pilot-name.js';
import { standings, verdict } from './standings.js';

function hasNews(cursor: Tracks): boolean {
  const { added, modified, removed } = cursor.read();
  return added.length + modified.length + removed.length > 0;
}

/** Scores, health, the clock and the banner. */
export class Hud {
  // View cursors also report what a rollback or a reload changed, so the page is touched only when it must be.
  private readonly scoreChanges: Tracks;
  private readonly driverChanges: Tracks;
  private readonly healthChanges: Tracks;
  private readonly clock = byId('clock');
  private readonly headline = byId('headline');
  private readonly byline = byId('byline');
  private readonly dash = byId('dash');

  constructor(private readonly runner: ECSRunner) {
    this.scoreChanges = runner.get(Score).tracks();
    this.driverChanges = runner.get(Cockpit).tracks();
    this.healthChanges = runner.get(Health).tracks();
    this.redraw();
  }

  /** For when the page has been showing another runner. */
  redraw(): void {
    this.drawScores();
    this.drawHealth(this.runner.get(Seats).shipOf(this.seat));
  }

  private get seat(): number {
    return this.runner.InputProviderInstance.playerSlot;
  }

  update(): void {
    const ship = this.runner.get(Seats).shipOf(this.seat);
    if ([this.scoreChanges, this.driverChanges].map(hasNews).includes(true)) this.drawScores();
    if (hasNews(this.healthChanges)) this.drawHealth(ship);

    document.body.classList.toggle('watching', this.seat < 0);

    const seconds = this.secondsUntil(this.runner.get(Match).endTick);
    setText(this.clock, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`);
    this.clock.classList.toggle('urgent', seconds <= 10);
    const canDash = ship >= 0 && this.secondsUntil(this.runner.get(Ship).unsafe.nextDashTick[ship]) === 0;
    this.dash.classList.toggle('ready', canDash);

    const [headline, byline] = this.banner(ship);
    setText(this.headline, headline);
    setText(this.byline, byline);
  }

  private drawScores(): void {
    const rows = standings(this.runner).map(({ seat, points }) => {
      const score = element('span', 'points', String(points));
      return element('li', seat === this.seat ? 'mine' : '', pilotName(this.runner, seat), score);
    });
    byId('scores').replaceChildren(...rows);
  }

  private drawHealth(ship: number): void {
    const health = ship < 0 ? 0 : this.runner.get(Health).unsafe.points[ship];
    const gauge = byId('health');
    gauge.style.color = PILOTS[this.seat]?.color ?? '';
    gauge.setAttribute('aria-valuenow', String(health));
    gauge.replaceChildren(
      ...Array.from({ length: SHIP.health }, (_, i) => element('i', i < health ? 'full' : '')),
    );
  }

  private banner(ship: number): [headline: string, byline: string] {
    if (this.runner.get(Match).phase === Phase.Results) return [verdict(this.runner), ''];
    const crownSeconds = this.secondsUntil(MATCH.crownDelayTicks);
    if (crownSeconds > 0) return ['', `The crown appears in ${crownSeconds}`];
    const pilot = this.runner.get(Seats).pilotOf(this.seat);
    if (pilot < 0 || ship >= 0) return ['', ''];
    return ['Shot down', `Back in ${this.secondsUntil(this.runner.get(Pilot).unsafe.respawnTick[pilot])}`];
  }

  private secondsUntil(tick: number): number {
    return Math.max(0, Math.ceil((tick - this.runner.Simulation.tick) / TICKS_PER_SECOND));
  }
}
