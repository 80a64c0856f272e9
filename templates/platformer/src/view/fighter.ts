import { Container, Graphics, Text } from 'pixi.js';
import type { ECSRunner } from 'retick';
import { Character, Fighter, RigidBody } from '../game/gen/core.js';
import { PUNCH } from '../game/systems/fight.js';
import { colorOf } from './players.js';

const INK = '#101a38';
const OUTLINE = { color: INK, width: 2 };
/** From a fighter's position down to its soles. */
export const FEET = 15;

/** Every pose follows from the state, so a rollback needs nothing undone. */
export class FighterView extends Container {
  private readonly figure = this.addChild(new Container({ y: FEET }));
  private readonly feet = [-5, 5].map((x) => this.part().ellipse(x, -2, 5, 3).fill(INK));
  private readonly torso = this.part();
  private readonly eyes = this.part();
  private readonly flash = this.part().roundRect(-14, -33, 28, 30, 11).fill('white');
  private readonly fist = this.part();
  private readonly caption: Text;
  private stride = 0;
  private squash = 0;
  private wasOnGround = false;

  constructor(
    private readonly runner: ECSRunner,
    slot: number,
  ) {
    super();
    const color = colorOf(slot);
    this.torso.roundRect(-13, -32, 26, 28, 10).fill(color).stroke(OUTLINE);
    this.torso.roundRect(-8, -12, 16, 6, 3).fill({ color: 'white', alpha: 0.35 });
    for (const x of [0, 8])
      this.eyes
        .ellipse(x, -21, 3.6, 4.6)
        .fill('white')
        .circle(x + 1.2, -21, 2)
        .fill(INK);
    this.fist.circle(0, 0, 5).fill('white').stroke(OUTLINE);
    const style = { fontFamily: 'system-ui', fontSize: 14, fontWeight: '800', fill: 'white' } as const;
    this.caption = new Text({
      style: { ...style, stroke: { color: INK, width: 4 } },
      anchor: 0.5,
      y: -30,
      resolution: 2,
    });
    this.addChild(this.caption);
    if (slot === runner.InputProviderInstance.playerSlot)
      this.addChild(new Graphics().poly([-7, -51, 7, -51, 0, -42]).fill(color).stroke(OUTLINE));
  }

  animate(entity: number, elapsedMs: number): void {
    const { runner, figure } = this;
    const now = runner.Simulation.tick + runner.Simulation.interpolationFactor;
    const fighter = runner.get(Fighter).getCursor(entity);
    const { velocityX, velocityY } = runner.get(RigidBody).getCursor(entity);
    const { onGround } = runner.get(Character).getCursor(entity);
    const [isFrozen, isStunned] = [now < fighter.frozenUntil, now < fighter.stunnedUntil];

    this.squash = onGround && !this.wasOnGround ? 0.3 : this.squash * 0.5 ** (elapsedMs / 50);
    this.wasOnGround = onGround;
    const stretch = 1 + (isStunned ? 0 : Math.min(Math.abs(velocityY) / 3500, 0.2)) - this.squash;
    figure.scale.set(fighter.facing / stretch, stretch);
    figure.x = isFrozen ? Math.sin(now * 4) * 3 : 0;
    figure.rotation = Math.max(-1, Math.min(velocityX / (isStunned ? 700 : 2200), 1));
    figure.alpha = now < fighter.safeUntil && !isStunned ? 0.65 + Math.sin(now) / 4 : 1;
    this.flash.visible = isFrozen;

    this.stride += (velocityX * fighter.facing * elapsedMs) / 14_000;
    const step = onGround ? Math.min(Math.abs(velocityX) / 60, 5) : 0;
    this.feet.forEach((foot, i) => {
      const phase = this.stride + i * Math.PI;
      foot.position.set(-Math.cos(phase) * step, Math.min(0, -Math.sin(phase) * step));
    });
    this.torso.y = -Math.abs(Math.sin(this.stride)) * step * 0.4;
    this.eyes.y = this.torso.y + fighter.aim * 3;
    this.swing(now - fighter.punchTick, fighter.aim);

    this.caption.text = fighter.damage > 0 ? `${fighter.damage}%` : '';
    const calm = Math.max(0.25, 1 - fighter.damage / 130);
    this.caption.tint = [1, calm, calm * calm];
  }

  /** The fist draws back, lands when `ticks` is 0, and comes home. */
  private swing(ticks: number, aim: number): void {
    const out = ticks < 0 ? -0.4 : Math.min(1, Math.max(0, 1.4 - ticks / 7));
    const reach = out * PUNCH.reach;
    this.fist.position.set(11 + (aim ? 0 : reach * 0.8), -12 + aim * reach * 1.2);
    this.fist.scale.set(1 + Math.abs(out) * 1.1);
  }

  private part(): Graphics {
    return this.figure.addChild(new Graphics());
  }
}
