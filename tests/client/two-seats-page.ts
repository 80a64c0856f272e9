/** Seats two players in one room, and says in the title who they are. */
import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { game } from './game/game.js';

const seats = [1, 2].map(async () => {
  const connection = new RelayConnection({ serverUrl: location.hash.slice(1), room: 'sofa' });
  await ECSRunner.create({ ...game, inputProvider: new RelayInputProvider(connection) });
  return `${connection.playerSlot} ${connection.playerId}`;
});
document.title = await Promise.all(seats).then(String, String);
