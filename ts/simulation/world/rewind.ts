import { RetickError } from '../../../bindings/errors.js';
import { PastLog } from '../../../bindings/world/past-log.js';
import { Filter } from './filter.js';
import { tableRecordOf } from './table.js';
import { type World, WorldService } from './world.js';

/** @internal Each rewind's log, by its name. It is state, so it is kept whether or not anything asks for it. */
export class PastLogs extends WorldService {
  readonly byName = new Map<string, PastLog>();

  constructor(world: World) {
    super(world);
    const { core, store, config, schema } = world;
    for (const { name, rewind } of schema.tables ?? []) {
      if (!rewind) continue;
      class Members extends Filter {
        static readonly schemaName = rewind?.filter;
      }
      const record = core.records.findIndex((candidate) => candidate.name === name);
      this.byName.set(name, new PastLog(core, store, record, rewind, config.fps, new Members(world)));
    }
  }
}

/** The base of each generated rewind: shows a system some entities as they stood a moment ago. */
export abstract class Rewind extends WorldService {
  private readonly name: string;
  private readonly log: PastLog;

  constructor(world: World) {
    super(world);
    this.name = world.core.records[tableRecordOf(world, new.target)].name;
    this.log = world.get(PastLogs).byName.get(this.name)!;
  }

  /**
   * Calls `look` while the columns hold what they did at `moment`, and gives its result. A moment is a tick and a
   * fraction, such as an input's `seenAt`. One that is too long ago counts as the oldest that is allowed.
   */
  at<Result>(moment: number, look: () => Result): Result {
    const { world, log, name } = this;
    if (typeof moment !== 'number')
      throw new RetickError(
        'BadValue',
        `${name}.at takes an input's seenAt, not ${String(moment)}. Give the input "$seen: true".`,
      );
    if (log.isShowing) throw new RetickError('InsideRewind', `${name}.at cannot be called inside itself.`);
    let result: Result;
    let written: string | undefined;
    log.show(moment);
    world.notePosesWritten();
    try {
      result = look();
    } finally {
      written = log.returnToPresent();
      world.notePosesWritten();
    }
    if (written === undefined) return result;
    throw new RetickError(
      'InsideRewind',
      `${written} was changed inside ${name}.at, where the change would be lost. Return the hit, and act on it afterwards.`,
    );
  }

  /** Inside `at`, false for an entity that joined the filter after that moment. It stands where it does now. */
  wasThere(entity: number): boolean {
    return this.log.wasThere(entity);
  }
}
