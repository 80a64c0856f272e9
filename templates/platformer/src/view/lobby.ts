import type { RelayConnection } from 'retick/client';
import { Profile } from '../game/gen/core.js';
import { config } from '../game/index.js';
import { chosenName, colorOf } from './players.js';

export const savedName = (): string => localStorage.getItem('name') ?? '';

/** Shows who is in the room until all of them are ready. Those who come later go straight into the match. */
export function showLobby(connection: RelayConnection): void {
  const form = document.querySelector<HTMLFormElement>('#lobby')!;
  const [field, button] = [form.querySelector('input')!, form.querySelector('button')!];
  field.value = savedName();
  field.onchange = () => {
    localStorage.setItem('name', field.value);
    connection.setProperties(Profile, { name: field.value });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem('readyIn', connection.room);
    connection.setReady();
  };

  function update(): void {
    form.hidden = connection.state !== 'lobby';
    if (form.hidden) return;
    const seatOf = (slot: number) => connection.lobby?.players.find((player) => player.slot === slot);
    const rows = Array.from({ length: config.maxPlayers }, (_, slot) => {
      const row = document.createElement('li');
      row.textContent = seatOf(slot) ? chosenName(connection, slot) : 'Bot';
      row.dataset.state = !seatOf(slot) ? 'open seat' : seatOf(slot)?.ready ? 'ready' : 'not ready';
      row.style.setProperty('--color', colorOf(slot));
      return row;
    });
    form.querySelector('ol')!.replaceChildren(...rows);
    field.disabled = button.disabled = seatOf(connection.playerSlot)?.ready ?? true;
  }

  connection.onChange.subscribe(update);
  update();
  if (form.hidden) return;
  button.focus();
  // So that saving the map in development leads straight back into play.
  if (sessionStorage.getItem('readyIn') === connection.room) connection.setReady();
}
