import { RetickError } from '../../../bindings/errors.js';
import { enumMembers, type FieldSchema, reportedFields, type Schema } from '../../../schema/model.js';
import { printable } from '../../../schema/problems.js';
import { type ECSConfig, overrideConfig } from '../../simulation/config.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';
import { InputTranslator } from '../replication/input-translator.js';
import { expectSameLibraries } from './playback.js';
import type { Replay } from './replay.js';
import { StateConverter } from './state-converter.js';

const SECTIONS = [
  'components',
  'singletons',
  'playerResources',
  'tables',
  'grids',
  'inputs',
  'signals',
  'filters',
] as const;

interface Declaration {
  readonly name: string;
  readonly fields?: readonly FieldSchema[];
  readonly tracked?: boolean;
  readonly held?: boolean;
  readonly width?: number;
  readonly height?: number;
}

/** Each record and each `Record.field`, with what decides how it is stored. */
function shapesOf(schema: Schema): Map<string, string> {
  const shapes = new Map<string, string>();
  for (const section of SECTIONS) {
    for (const { name, fields = [], tracked, held, width, height } of (schema[section] ??
      []) as readonly Declaration[]) {
      shapes.set(name, JSON.stringify([section, !!tracked, !!held, width, height]));
      for (const field of reportedFields({ fields })) {
        // The last member of a list of structs is the variable one, and a struct may gain another.
        const kind = field.within ? field.within.map(({ length }) => length) : field.variable?.kind;
        shapes.set(
          `${name}.${field.name}`,
          JSON.stringify([
            field.type,
            field.length,
            kind,
            enumMembers(schema, field),
            field.collection?.kind,
          ]),
        );
      }
    }
  }
  return shapes;
}

/** The recorded schema, with the members that its enums have since gained at their ends. Its hash and its fields stay. */
function withGainedMembers(recorded: Schema, now: Schema): Schema {
  const enums = recorded.enums?.map((old) => {
    const heir = now.enums?.find(({ name }) => name === old.name);
    return heir && old.members.every((member, place) => heir.members[place] === member) ? heir : old;
  });
  return { ...recorded, enums };
}

/** Each new enum, and each new `Enum.member` of an old one. */
function enumGainsOf(recorded: Schema, now: Schema): string[] {
  return (now.enums ?? []).flatMap(({ name, members }) => {
    const old = recorded.enums?.find((other) => other.name === name);
    return old ? members.slice(old.members.length).map((member) => `${name}.${member}`) : name;
  });
}

/** `Unit.stock` for `Unit.stock.$key`. */
const withoutEnginePart = (name: string): string => name.split('.$')[0];

/** The enum members, records and fields that `now` has gained. Throws if it differs in any other way that is stored. */
function gainsOf(recorded: Schema, now: Schema): string[] {
  const [before, after] = [withGainedMembers(recorded, now), now].map(shapesOf);
  const changed = [...before.keys()].find((name) => after.get(name) !== before.get(name));
  const isOfOldRecord = (name: string): boolean => before.has(name.split('.')[0]);
  const added = [...after.keys()].filter(
    (name) => !before.has(name) && (!name.includes('.') || isOfOldRecord(name)),
  );
  const gains = [...enumGainsOf(recorded, now), ...new Set(added.map(withoutEnginePart))];
  if (changed === undefined && gains.length > 0) return gains;
  const cause =
    changed === undefined
      ? 'An option has changed'
      : `${withoutEnginePart(changed)} has ${after.has(changed) ? 'changed' : 'gone'}`;
  throw new RetickError(
    'GameMismatch',
    `The match was played with schema ${recorded.hash}, and this game has schema ${now.hash}. ` +
      `${printable(cause)}, and a replay plays only if fields or records were added, or members at the end of an enum.`,
  );
}

/** Stands between a replay and a game whose schema has since gained fields, records or members of enums. */
export class GrownSchema {
  private constructor(
    readonly gains: readonly string[],
    private readonly translator: InputTranslator,
    private readonly recorded: StateConverter,
    private readonly current: StateConverter,
  ) {}

  static async open(replay: Replay, schema: Schema, own: ECSConfig): Promise<GrownSchema> {
    expectSameLibraries(replay.schema, schema);
    const gains = gainsOf(replay.schema, schema);
    const config = overrideConfig(own, replay.config);
    const largestBytes = replay.checkpoints.reduce(
      (most, { unpackedBytes }) => Math.max(most, unpackedBytes),
      0,
    );
    // A state goes back from the game's schema too, and a snapshot's enum may not lose members.
    const recorded = await StateConverter.open(
      { schema: withGainedMembers(replay.schema, schema), config },
      largestBytes,
    );
    const current = await StateConverter.open({ schema, config }, largestBytes);
    return new GrownSchema(gains, new InputTranslator(replay.schema, schema), recorded, current);
  }

  inputs(recorded: readonly LogEntry[]): LogEntry[] {
    return this.translator.entries(recorded);
  }

  /** A recorded state, with what is new at its defaults. */
  upgrade(state: Uint8Array): Uint8Array {
    this.recorded.view.load(state);
    this.current.convert(this.recorded, 'anything');
    return this.current.export(true);
  }

  /** The hash that one of the game's states has without what is new, which is the one to compare with the file's. */
  recordedHashOf(state: Uint8Array): string {
    this.current.view.load(state);
    this.recorded.convert(this.current, 'anything');
    return this.recorded.view.hashOf(this.recorded.view.export()) ?? '';
  }
}
