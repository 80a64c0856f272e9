import { PILOTS } from '../view/palette.js';
import { element } from './dom.js';

export function pilotName(seat: number): HTMLElement {
  const name = element('b', 'pilot', PILOTS[seat].name);
  name.style.color = PILOTS[seat].color;
  return name;
}
