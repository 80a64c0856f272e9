import type { RoomView } from '../../../../relay-server/room/observer.js';
import { unpack } from '../../../network/protocol/index.js';
import { decodeData } from '../../../simulation/data/decoding.js';
import { SERVER_SLOT } from '../../../network/protocol/index.js';
import type { VirtualClient } from '../match/virtual-client.js';
import type { VirtualMatch } from '../match/virtual-match.js';
import type { VirtualPage } from '../match/virtual-page.js';
import { Findings } from '../checks/findings.js';
import { auditInputs } from '../checks/input-audit.js';
import { runReference } from './reference-run.js';
import { ReplicaAudit } from '../checks/replica-audit.js';
import { auditStates } from './state-audit.js';

/** After its last fault, a client has this long to be back: enough for a full room to give up a dead socket's seat. */
const RECOVERY_MS = 90_000;
/** Long enough for the last inputs to be sealed and verified on a slow link. */
const SETTLE_MS = 1500;
const STEP_MS = 100;
/** Ends that the game itself brought about. */
const ORDERLY_ENDS = ['Left', 'Kicked', 'Refused', 'RoomClosed', 'Matched'];

/** Lets the faults pass, then holds every client against an offline replay of the relay's log. */
export async function judge(match: VirtualMatch): Promise<Findings> {
  const findings = new Findings();
  const stuck = await settle(match);
  const { relay } = match;
  const pages = match.clients.flatMap((client) => client.pages);
  match.close();
  if (relay.room) await audit(match, relay.room, pages, findings);
  if (relay.referee?.failure) findings.add('stuckClients', `The referee failed: ${relay.referee.failure}`);
  // Last, since a client is often stuck for one of the causes above.
  for (const description of stuck) findings.add('stuckClients', description);
  return findings;
}

async function audit(
  { relay, stage }: VirtualMatch,
  room: RoomView,
  pages: readonly VirtualPage[],
  findings: Findings,
): Promise<void> {
  const { config, roomData } = room.header;
  const game = { ...stage.game, data: { ...stage.game.data, ...(roomData && decodeData(unpack(roomData))) } };
  const replicas = new ReplicaAudit(game, findings);
  for (const { replica, parts, record, signals } of pages)
    if (replica && record && signals) await replicas.add({ name: parts.name, record, signals });
  const reference = await runReference(game, config, relay.log, replicas, relay.firstState);
  const spells = pages.flatMap((page) => {
    reportMishaps(page, findings);
    return page.replica ? [] : auditStates(page, reference, findings);
  });
  const falseAlarms = pages
    .flatMap((page) => page.alarms)
    .filter(({ tick }) => !spells.some(({ fromTick, untilTick }) => tick >= fromTick && tick <= untilTick))
    .map(({ tick, slot }) => `slot ${slot} was said to differ on tick ${tick}`);
  for (const alarm of new Set(falseAlarms)) findings.add('falseAlarms', alarm);
  const { log, hookRefusals } = relay;
  auditInputs({ schema: stage.game.schema, log, stints: stage.stints, hookRefusals }, findings);
}

/** Describes the clients that did not come back. */
async function settle(match: VirtualMatch): Promise<string[]> {
  match.stage.calm = true;
  const calmAtMs = Math.max(match.timeMs, ...match.clients.map((client) => client.troubledUntilMs));
  await match.run(calmAtMs - match.timeMs);
  for (const client of match.clients) {
    client.setLink({ loss: 0, damage: 0 });
    client.setTickMs(0);
  }
  for (let steadyMs = 0; steadyMs < SETTLE_MS && match.timeMs < calmAtMs + RECOVERY_MS;) {
    const { sealedTick } = match;
    await match.run(STEP_MS);
    const steady =
      !isSealingInputs(match, sealedTick) &&
      match.clients.every(
        (client) =>
          isDone(client) ||
          (isPlaying(client, match) &&
            !client.link.isRecovering &&
            !client.page.awaitsRepair &&
            !client.page.guests.some(({ isWaiting }) => isWaiting)),
      );
    steadyMs = steady ? steadyMs + STEP_MS : 0;
  }
  const stuck: string[] = [];
  for (const client of match.clients) {
    const { page, connection } = client;
    if (isPlaying(client, match)) {
      const seated = page.guests.filter(({ player }) => player.slot >= 0);
      for (const { tap } of [page, ...seated])
        if (tap.stint) tap.stint.complete = connection.state === 'connected';
      for (const { player } of page.guests) {
        if (player.slot >= 0 || ORDERLY_ENDS.includes(player.error?.reason ?? '')) continue;
        stuck.push(
          `${page.parts.name} has a player with no seat: ${player.error?.message ?? 'no answer came'}`,
        );
      }
      if (page.awaitsRepair) stuck.push(`${page.parts.name} diverged on purpose, and was never repaired`);
    } else if (
      !client.gone &&
      page.failures.length === 0 &&
      !ORDERLY_ENDS.includes(connection.error?.reason ?? '')
    ) {
      const where = `at tick ${page.runner?.Simulation.verifiedTick ?? 0} of ${match.sealedTick}`;
      const why = connection.error?.message ?? connection.state;
      stuck.push(`${page.parts.name} is stuck ${where}: ${why}`);
    }
  }
  return stuck;
}

/** A player who sent many at once has had them spread over ticks that are yet to come. */
function isSealingInputs({ relay }: VirtualMatch, sinceTick: number): boolean {
  return relay.sealedTick > sinceTick && relay.log[relay.sealedTick].some(({ slot }) => slot !== SERVER_SLOT);
}

function isDone({ gone, page }: VirtualClient): boolean {
  const closed = page.connection.state === 'closed' && !page.parts.clock.closed;
  return gone || closed || page.failures.length > 0;
}

function isPlaying({ page }: VirtualClient, match: VirtualMatch): boolean {
  const { runner, connection, lockstep } = page;
  if (!runner || !['connected', 'lobby', 'ended'].includes(connection.state) || lockstep?.catchingUp)
    return false;
  return match.sealedTick - runner.Simulation.verifiedTick < runner.config.fps;
}

function reportMishaps(page: VirtualPage, findings: Findings): void {
  const { name } = page.parts;
  for (const { system, tick, error } of page.failures)
    findings.add('stuckClients', `${name}: ${system} threw on tick ${tick}: ${String(error)}`);
  if (page.keptPrediction) findings.add('desyncs', `${name} ended with more than the referee had shown it`);
  for (const { message } of page.warnings) findings.add('predictionFaults', `${name}: ${message}`);
  for (const reason of page.refusals) {
    if (reason !== 'Hook' && reason !== 'NotPlaying')
      findings.add('lostInputs', `${name}: an input was refused (${reason})`);
  }
  for (const breach of page.signals?.breaches ?? []) findings.add('signalFaults', `${name}: ${breach}`);
}
