import { payloadFits } from '../../../simulation/payloads/payload-layout.js';
import { MatchLog } from '../../log/match-log.js';
import {
  type Bundle,
  Control,
  decodeStretch,
  encodeStretch,
  type LogEntry,
  newItems,
  pack,
  ProtocolError,
  type RelayMessage,
  SERVER_SLOT,
  type Stretch,
  type Sync,
  type Transfer,
  unpack,
  type Welcome,
} from '../../protocol/index.js';
import type { MatchClient, Source } from '../match-client.js';

/**
 * Why a state is replaced, from the slightest reason to the gravest. `reload` only saves time. After `rerun` our state
 * is in dispute, after `repair` it was wrong, and after `forked` our ticks never happened.
 */
const PURPOSES = ['reload', 'rerun', 'repair', 'forked'] as const;
/** Bounds what is kept for a relay that takes over while the directory is down: several minutes of a busy match. */
const MAX_TAIL_BYTES = 16 * 2 ** 20;
/** Bounds the bundles that wait for a download. */
const MAX_WAITING_ENTRIES = 4_000_000;

/** A state that the log now continues from, waiting for the next frame. */
export interface Restart {
  readonly tick: number;
  /** Absent for the result of `setup`. */
  readonly state?: Uint8Array;
  readonly purpose: (typeof PURPOSES)[number];
}

/** A `Sync` is held back until all of it is here, so that play goes on meanwhile and a lost socket changes nothing. */
interface PendingSync {
  readonly sync: Sync;
  state?: Transfer;
  /** The bundles since, as one. */
  later?: Stretch & { readonly entries: LogEntry[] };
}

/** Keeps the client's copy of the log in step with the relay's, across paths and sockets. */
export class LogSource implements Source {
  log = new MatchLog();
  received = 0;
  /** The newest complete sync. */
  syncId = 0;
  restart: Restart | undefined;
  /** Whether the room has sent a state, which leaves nothing of the client's own `setup`. */
  hadState = false;

  private nextWelcome: Welcome | undefined;
  private pending: PendingSync | undefined;

  constructor(
    private readonly client: MatchClient,
    private readonly listener: Pick<Source, 'onMessage' | 'onTransfer'> & { onSynced(): void },
  ) {}

  get heldTick(): number {
    return this.log.sealedTick;
  }

  get syncing(): boolean {
    return this.pending !== undefined;
  }

  onMessage(message: RelayMessage): void {
    if (message.type === 'Bundle') return this.onBundle(message);
    if (message.type === 'Welcome') [this.nextWelcome, this.pending] = [message, undefined];
    if (message.type === 'Sync') this.onSync(message);
    if (message.type === 'TailRequest') this.offerTail(message.afterTick);
    this.listener.onMessage(message);
  }

  onTransfer(transfer: Transfer): void {
    const { pending } = this;
    if (transfer.kind === 'report') return this.listener.onTransfer(transfer);
    const expected = pending?.sync.hasState && !pending.state ? 'state' : 'log';
    if (transfer.kind !== expected || transfer.tick !== pending?.sync.tick)
      throw new ProtocolError(`A ${transfer.kind} transfer for tick ${transfer.tick} came unannounced`);
    if (expected === 'state') pending.state = transfer;
    else this.apply(pending, decodeStretch(unpack(transfer)));
  }

  private onSync(sync: Sync): void {
    if (!this.client.live && !this.nextWelcome) throw new ProtocolError('A sync came before the welcome');
    this.pending = { sync };
    this.received = sync.position;
  }

  private onBundle({ start, entries: all, sealedTick, proof }: Bundle): void {
    const { pending, client } = this;
    if (!client.live && !pending) throw new ProtocolError('A bundle came before the sync');
    const entries = newItems(this.received, start, all);
    if (!entries) return;
    this.received += entries.length;
    if (client.live) this.append({ sealedTick, entries, proof });
    if (!pending || sealedTick < (pending.later?.sealedTick ?? 0)) return;
    pending.later = { sealedTick, proof, entries: pending.later?.entries ?? [] };
    for (const entry of entries) pending.later.entries.push(entry);
    if (pending.later.entries.length > MAX_WAITING_ENTRIES) throw new ProtocolError('A sync never ends');
  }

  private append(stretch: Stretch): void {
    const { log } = this;
    const { inputs, welcome } = this.client;
    for (const entry of stretch.entries) this.check(entry);
    log.append(stretch);
    for (const entry of stretch.entries) {
      // Earlier entries in the slot are a previous player's.
      if (entry.slot !== welcome?.slot || entry.tick < welcome.joinTick) inputs.onOthersEntry(entry);
      else if (entry.type === Control.Release) inputs.onReleased(entry.tick);
      else inputs.onLanded(entry);
    }
    this.forgetSealed();
  }

  /** A sealed input is safe even if the relay dies, as long as we keep the ticks that it has not stored. */
  private forgetSealed(): void {
    const { log } = this;
    this.client.inputs.forget(({ fate, tick }) => fate === 'landed' && tick <= log.sealedTick);
    const storedTick = log.bytes > MAX_TAIL_BYTES ? undefined : log.proven?.proof.storedTick;
    log.forgetUpTo(Math.min(storedTick ?? Infinity, log.sealedTick));
  }

  private offerTail(afterTick: number): void {
    const { log } = this;
    const { proof, sealedTick = log.baseTick } = log.proven ?? {};
    const tail = encodeStretch({ sealedTick, entries: log.after(afterTick, sealedTick), proof });
    this.client.upload(pack('log', Math.max(afterTick, log.baseTick), tail));
  }

  private check({ slot, type, payload }: LogEntry): void {
    const input = this.client.inputSchemas.at(type);
    const fits = type >= Control.Join ? payload.length === 0 : input && payloadFits(input, payload);
    const fromServer = slot === SERVER_SLOT && input?.held === false;
    if (!fits || !(fromServer || slot < (this.client.welcome?.maxPlayers ?? 0))) {
      throw new ProtocolError(`An entry of type ${type} from slot ${slot} does not fit this game`);
    }
  }

  private apply({ sync, state, later }: PendingSync, backlog: Stretch): void {
    const { client, nextWelcome: welcome } = this;
    const { tick, cause } = sync;
    const gravity = PURPOSES.findIndex((purpose) => purpose === cause);
    if (state || gravity > 0) {
      const purpose = PURPOSES[Math.max(gravity, PURPOSES.indexOf(this.restart?.purpose ?? 'reload'))];
      this.restart = { tick, state: state && unpack(state), purpose };
      this.log = new MatchLog(tick);
    } else if (tick <= Math.max(this.log.sealedTick, welcome?.firstTick ?? 0)) {
      this.log.reopenAfter(tick);
    } else {
      throw new ProtocolError(`The log skips to tick ${tick}`);
    }
    this.hadState ||= state !== undefined;
    this.syncId = sync.id;
    this.pending = this.nextWelcome = undefined;
    client.session.context.downloads.forgetState();

    if (welcome) client.takeSeat(welcome);
    this.append(backlog);
    if (later) this.append(later);
    // What the relay has dealt with and did not show was refused, or is in the state.
    if (welcome) client.inputs.drop(({ seq, fate }) => fate === 'open' && seq <= welcome.lastSeq);
    this.forgetSealed();
    client.finishJoining();
    this.listener.onSynced();
  }
}
