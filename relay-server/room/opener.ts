import { type Task, wait } from '../support/task.js';
import type { Link } from './environment.js';
import type { RoomObserver } from './observer.js';
import type { RoomParts } from './parts.js';

/**
 * The client for whom a room was made, until it has been let in. The room has its build, so it closes if that client
 * is turned away and nobody else wants it. Where the opener may have decided the room's data too, the others wait,
 * and after a refusal try again and open their own.
 */
export class Opener implements RoomObserver {
  private decide: (() => void) | undefined;
  private readonly decided = new Promise<void>((resolve) => (this.decide = resolve));

  constructor(
    private readonly room: RoomParts,
    private readonly link: Link,
    private readonly decidesData: boolean,
    private readonly asking: ReadonlySet<Link>,
  ) {}

  *guard(link: Link, admission: Task<void>): Task<void> {
    if (link !== this.link && this.decide && this.decidesData) yield* wait(this.decided);
    try {
      if (!link.closed) yield* admission;
    } finally {
      if (link === this.link) this.settle();
    }
  }

  onClosed(): void {
    this.settle();
  }

  sweep(): void {
    if (this.link.closed) this.settle();
  }

  private settle(): void {
    if (!this.decide) return;
    this.decide();
    this.decide = undefined;
    if (this.room.roster.members.length === 0 && [...this.asking].every((link) => link === this.link))
      this.room.close('Unavailable', 'The player who was opening the room did not get in.');
  }
}
