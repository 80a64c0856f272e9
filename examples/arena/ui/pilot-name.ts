import type { ECSRunner } from 'retick';
import type { RelayConnection } from 'retick/client';
import { Profile } from '../game/gen/core.js';
import { nameAt, nameOr } from '../view/names.js';
import { PILOTS } from '../view/palette.js';
import { element } from './dom.js';

export function inColor(name: string, seat: number): HTMLElement {
  const label = element('b', 'pilot', name);
  label.style.color = PILOTS[seat].color;
  return label;
}

/** As the match has it. */
export const pilotName = (runner: ECSRunner, seat: number): HTMLElement =>
  inColor(nameAt(runner, seat), seat);

/** As the relay has it, also before and after the match. */
export const chosenName = (connection: RelayConnection, seat: number): HTMLElement =>
  inColor(nameOr(connection.getProperties(Profile, seat)?.name, seat), seat);
