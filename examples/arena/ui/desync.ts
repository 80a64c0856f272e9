import { DivergenceSignal, type ECSRunner, type Stream } from 'retick';
import type { RelayInputProvider } from 'retick/client';
import { describeDesync } from 'retick/debug';
import { Driver, Score } from '../game/gen/core.js';
import { Seats } from '../game/seats.js';
import { byId, element } from './dom.js';
import { addGuest } from './guest.js';

const STOLEN_POINTS = 100;
/** The relay waits 20 s for a report's evidence. */
const PATIENCE_MS = 30_000;

/** The next event that passes `test`, or undefined if none comes in time. */
function next<Event>(
  stream: Stream<Event>,
  test = (_event: Event): boolean => true,
): Promise<Event | undefined> {
  return new Promise((resolve) => {
    const finish = (event?: Event): void => {
      subscription.unsubscribe();
      resolve(event);
    };
    const subscription = stream.subscribe((event) => test(event) && finish(event));
    setTimeout(finish, PATIENCE_MS);
  });
}

/** Breaks the rules on the next tick, also when a rollback runs that tick again. */
function cheat(runner: ECSRunner): void {
  const simulation = runner.Simulation;
  const cheatTick = simulation.tick + 1;
  const observer = simulation.observe({
    beforeTick(tick) {
      const pilot = runner.get(Seats).pilotOf(runner.InputProviderInstance.playerSlot);
      if (tick === cheatTick && pilot >= 0) runner.get(Score).unsafe.points[pilot] += STOLEN_POINTS;
    },
  });
  void next(simulation.onVerified, (tick) => tick >= cheatTick).then(() => observer.unsubscribe());
}

function addStep(title: string, text: Node | string): void {
  byId('desync-steps').append(element('li', '', element('b', '', title), text));
}

async function showSteps(runner: ECSRunner, provider: RelayInputProvider): Promise<void> {
  const isWitness = (seat: number): boolean =>
    seat !== provider.playerSlot && runner.get(Seats).driverOf(seat) === Driver.Player;
  if (![...Array(runner.config.maxPlayers).keys()].some(isWitness)) {
    addStep('A witness', 'It takes two to disagree, so a second client is joining.');
    await addGuest(provider.connection.room);
  }

  const fixes = (): number => provider.stats.repairs + provider.stats.reruns;
  const fixesBefore = fixes();
  const alarm = next(runner.get(DivergenceSignal).Verified, ({ data }) => data.local);
  const repair = next(runner.Simulation.onStateLoaded, () => fixes() > fixesBefore);
  const report = next(provider.onDesyncReport);
  cheat(runner);
  addStep('The fault', `This page alone gave you ${STOLEN_POINTS} points.`);

  const divergence = await alarm;
  if (!divergence) throw new Error('Nobody compared hashes with this page. Try again.');
  const [hash, agreed] = [divergence.data.hash, divergence.data.agreedHash].map((digits) =>
    digits.slice(0, 8),
  );
  addStep('The alarm', `On tick ${divergence.tick} its hash was ${hash}, and the room's ${agreed}.`);

  const repairedTick = await repair;
  if (repairedTick === undefined) throw new Error('No repair came.');
  addStep(
    'The repair',
    `It ran the inputs again from the agreed state of tick ${repairedTick}. The points are gone.`,
  );

  const file = (await report) === undefined ? undefined : await provider.fetchDesyncReport();
  if (!file) throw new Error('No report came. A room makes four at most, some ten seconds apart.');
  addStep('The report', element('code', '', await describeDesync(file)));
}

/** Makes this page's state differ from the others', and tells what the engine does about it. */
export async function forceDesync(runner: ECSRunner, provider: RelayInputProvider): Promise<void> {
  const [card, button] = [byId('desync-card'), byId<HTMLButtonElement>('desync')];
  byId('desync-steps').replaceChildren();
  byId('desync-close').onclick = () => (card.hidden = true);
  card.hidden = false;
  button.disabled = true;
  await showSteps(runner, provider).catch((error: Error) => addStep('Stopped', error.message));
  button.disabled = false;
}
