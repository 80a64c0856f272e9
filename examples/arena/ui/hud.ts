import type { ECSRunner, Tracks } from 'retick';
import { Health, Match, Pilot, Pilots, Score, Ship } from '../game/gen/core.js';
import { NO_SEAT, Phase, SHIP, TICKS_PER_SECOND } from '../game/rules.js';
import { Seats } from '../game/seats.js';
import { PILOTS } from '../view/palette.js';
import { byId, element, setText } from './dom.js';
import { pilotName } from './pilot-name.js';

function hasNews(cursor: Tracks): boolean {
  const { added, modified, removed } = cursor.read();
  return added.length + modified.length + removed.length > 0;
}

/** Scores, health, the clock and the banner. */
export class Hud {
  // View cursors also report what a rollback or a reload changed, so the page is touched only when it must be.
  private readonly scoreChanges: Tracks;
  private readonly healthChanges: Tracks;
  private readonly clock = byId('clock');
  private readonly round = byId('round');
  private readonly headline = byId('headline');
  private readonly byline = byId('byline');
  private readonly dash = byId('dash');

  constructor(private readonly runner: ECSRunner) {
    this.scoreChanges = runner.get(Score).tracks();
    this.healthChanges = runner.get(Health).tracks();
  }

  private get seat(): number {
    return this.runner.InputProviderInstance.playerSlot;
  }

  update(): void {
    const ship = this.runner.get(Seats).shipOf(this.seat);
    if (hasNews(this.scoreChanges)) this.drawScores();
    if (hasNews(this.healthChanges)) this.drawHealth(ship);

    const match = this.runner.get(Match);
    const seconds = match.phase === Phase.Playing ? this.secondsUntil(match.phaseEndTick) : 0;
    setText(this.clock, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`);
    setText(this.round, `Round ${match.round}`);
    this.clock.classList.toggle('urgent', seconds <= 10);
    const canDash = ship >= 0 && this.secondsUntil(this.runner.get(Ship).unsafe.nextDashTick[ship]) === 0;
    this.dash.classList.toggle('ready', canDash);

    const [headline, byline] = this.banner(ship);
    setText(this.headline, headline);
    setText(this.byline, byline);
  }

  private drawScores(): void {
    const { seat } = this.runner.get(Pilot).unsafe;
    const { points } = this.runner.get(Score).unsafe;
    const ranking = [...this.runner.get(Pilots)].sort((a, b) => points[b] - points[a] || seat[a] - seat[b]);
    const rows = ranking.map((pilot) => {
      const score = element('span', 'points', String(points[pilot]));
      return element('li', seat[pilot] === this.seat ? 'mine' : '', pilotName(seat[pilot]), score);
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
    const { phase, phaseEndTick, winnerSeat, crownTick } = this.runner.get(Match);
    if (phase === Phase.Results) {
      const next = `Next round in ${this.secondsUntil(phaseEndTick)}`;
      if (winnerSeat === NO_SEAT) return ['A draw', next];
      return [winnerSeat === this.seat ? 'You win!' : `${PILOTS[winnerSeat].name} wins`, next];
    }
    if (this.secondsUntil(crownTick) > 0) return ['', `The crown appears in ${this.secondsUntil(crownTick)}`];
    const pilot = this.runner.get(Seats).pilotOf(this.seat);
    if (pilot < 0 || ship >= 0) return ['', ''];
    return ['Shot down', `Back in ${this.secondsUntil(this.runner.get(Pilot).unsafe.respawnTick[pilot])}`];
  }

  private secondsUntil(tick: number): number {
    return Math.max(0, Math.ceil((tick - this.runner.Simulation.tick) / TICKS_PER_SECOND));
  }
}
