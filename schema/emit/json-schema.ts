import { SCALAR_TYPES } from '../check/field-type.js';
import { BUILT_IN_STRUCTS } from '../check/named-types.js';
import { IDENTIFIER, RESERVED, RESERVED_IN_C } from '../check/names.js';
import { MEMBER_OPTIONS, RECORD_SECTIONS, SECTIONS } from '../check/sections.js';
import type { FieldOption, RecordOption, RecordSection } from '../check/sections.js';
import { LIMITS } from '../limits.js';
import {
  DELIVERIES,
  ENCODINGS,
  EVENT_CONDITIONS,
  GPU_MODES,
  LIBRARY,
  OWNERS,
  PROPERTY_OWNERS,
  STATE_CONDITIONS,
  SIMULATION_TYPES,
} from '../model.js';

type Json = Record<string, unknown>;

const definition = (name: string): Json => ({ $ref: `#/definitions/${name}` });
const described = (description: string, shape: Json): Json =>
  '$ref' in shape ? { description, allOf: [shape] } : { description, ...shape };
const count = (maximum: number): Json => ({ type: 'integer', minimum: 1, maximum });
const closed = (properties: Json, required?: string[]): Json => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const pick = <Key extends string>(table: Record<Key, Json>, keys: readonly Key[]): Json =>
  Object.fromEntries(keys.map((key) => [key, table[key]]));

const SECTION_HELP: Record<RecordSection, string> = {
  components: 'Data on entities. A component without fields is a tag.',
  singletons: 'Data that exists once.',
  playerResources: 'Data that exists once per player slot.',
  tables: 'Rows that systems add and remove during play.',
  grids: 'Cells by x and y, of which a tick pays only for those that change.',
  inputs: 'Messages from players or the server into the simulation.',
  signals: 'Events from the simulation to the view.',
};

const RECORD_OPTIONS: Record<RecordOption, Json> = {
  $tracked: described('Report which entities were added, changed or removed.', { type: 'boolean' }),
  $gpuLayout: described('A buffer for each GPU field, or one for all.', { enum: ['perField', 'packed'] }),
  $replicate: described('How the fields reach replica clients, unless they say.', definition('replication')),
  $held: described('Keep the value until it changes, and read it on every tick.', { type: 'boolean' }),
  $seen: described('Add the field seenAt: the moment that the sender was looking at.', { type: 'boolean' }),
  $from: described('Who may send the input.', { enum: ['player', 'server'] }),
  $properties: described('The input carries what is chosen in the lobby.', { enum: PROPERTY_OWNERS }),
  $identity: described('The fields that tell one event from another; by default, all.', {
    type: 'array',
    items: { type: 'string' },
    uniqueItems: true,
  }),
  $reserve: described('The most rows that the table can hold; not in the hash.', count(LIMITS.tableRows)),
  $width: described('How many cells each row has.', count(LIMITS.gridCells)),
  $height: described('How many rows of cells there are.', count(LIMITS.gridCells)),
  $renamedFrom: described('What stored snapshots may call the record.', definition('formerNames')),
};

const REQUIRED_OPTIONS: Partial<Record<RecordSection, RecordOption[]>> = {
  tables: ['$reserve'],
  grids: ['$width', '$height'],
};

const SIGNAL_OPTIONS: Record<RecordOption, Json> = {
  ...RECORD_OPTIONS,
  $replicate: described('Send it to replicas even if it names no entity, or never.', { type: 'boolean' }),
};

const FIELD_OPTIONS: Record<Exclude<FieldOption, 'type'>, Json> = {
  maxLength: described('Make the field a list or string of at most this length.', count(LIMITS.arrayLength)),
  optional: described('Add a flag that says whether the value is present.', { type: 'boolean' }),
  default: described(
    'The starting value; for an array, one value or one for each element; for a struct, a map.',
    {
      type: ['number', 'boolean', 'string', 'array', 'object'],
      items: { type: ['number', 'boolean', 'string'] },
    },
  ),
  min: described('Smaller values are raised to this.', { type: 'number' }),
  max: described('Larger values are lowered to this.', { type: 'number' }),
  gpu: described('Mirror the field on the GPU; true means dirtyTracked.', {
    enum: [true, false, ...GPU_MODES],
  }),
  replicate: described('How the field reaches replica clients.', definition('replication')),
  reserve: described(
    'The most elements of a list<T> or map<T>, in all rows together; not in the hash.',
    count(LIMITS.tableRows),
  ),
  renamedFrom: described('What stored snapshots may call the field.', definition('formerNames')),
};

const REPLICATION: Json = {
  anyOf: [
    { type: 'boolean' },
    {
      ...closed({
        encoding: described('How the value is written.', { enum: ENCODINGS }),
        condition: described('Which clients receive it.', { enum: STATE_CONDITIONS }),
        owner: described('Who may write it; by default, the server alone.', { enum: OWNERS }),
        maxBytes: described('The largest output of an opaque encoder.', count(LIMITS.opaqueBytes)),
      }),
      if: { properties: { encoding: { const: 'opaque' } }, required: ['encoding'] },
      then: { required: ['maxBytes'] },
      else: { not: { required: ['maxBytes'] } },
    },
  ],
};

const EVENT = closed(
  {
    type: described('The signal whose fields the event carries.', { type: 'string' }),
    replicate: closed(
      { encoding: { const: 'event' }, condition: { enum: EVENT_CONDITIONS }, delivery: { enum: DELIVERIES } },
      ['encoding'],
    ),
  },
  ['type', 'replicate'],
);

const FORMER_NAME: Json = { type: 'string', pattern: IDENTIFIER.source };
const FORMER_NAMES: Json = {
  anyOf: [
    FORMER_NAME,
    { type: 'array', items: FORMER_NAME, maxItems: LIMITS.formerNames, uniqueItems: true },
  ],
};

const COMPONENT_LIST: Json = {
  type: ['array', 'string', 'null'],
  items: { type: 'string' },
  uniqueItems: true,
};

function name(role: keyof typeof RESERVED): Json {
  return {
    type: 'string',
    pattern: IDENTIFIER.source,
    maxLength: LIMITS.nameLength,
    not: { pattern: `${RESERVED_IN_C.source}|^(${[...RESERVED[role].keys()].join('|')})$` },
  };
}

const TYPE_NAME = '[A-Z][A-Za-z0-9_]*';

const builtIns = (types: readonly string[]): string[] => [
  ...types,
  ...BUILT_IN_STRUCTS.map((struct) => struct.name),
];

/** A name with a capital may be that of an enum or a struct, which only the parser can tell. */
const anyType = (types: readonly string[]): string => `(${[...builtIns(types), TYPE_NAME].join('|')})`;

function fieldType(types: readonly string[]): Json {
  const pattern = `^${anyType(types)} *(\\[ *[1-9][0-9]{0,3} *\\])?$`;
  return described('A type, or T[N] for an array.', {
    anyOf: [{ enum: builtIns(types) }, { type: 'string', pattern }],
  });
}

function collectionType(kinds: string, types: readonly string[]): Json {
  return { type: 'string', pattern: `^(${kinds}) *< *${anyType(types)} *>$` };
}

const PAYLOAD_TYPES = SCALAR_TYPES.filter((type) => type !== 'owned');

const ENUM: Json = {
  type: 'array',
  items: definition('fieldName'),
  minItems: 1,
  maxItems: LIMITS.enumMembers,
  uniqueItems: true,
};

const STRUCT: Json = {
  type: 'object',
  minProperties: 1,
  propertyNames: definition('fieldName'),
  additionalProperties: {
    anyOf: [
      definition('stateType'),
      closed(pick({ ...FIELD_OPTIONS, type: definition('stateType') }, MEMBER_OPTIONS), ['type']),
    ],
  },
};

const FIELD_LIST = { type: ['array', 'string'], items: { type: 'string' } };

const REWIND = closed(
  {
    filter: described('The entities whose past is kept.', { type: 'string' }),
    fields: described('Components or fields, such as Position or Position.x.', FIELD_LIST),
    angles: described('Fields in radians, which turn the short way round.', FIELD_LIST),
    teleports: described('A field that the game changes on each teleport.', { type: 'string' }),
    maxMs: described('The furthest that it goes back.', {
      type: 'integer',
      minimum: 1,
      maximum: LIMITS.rewindMs,
    }),
    $reserve: described('The most rows: one for each entity and tick.', {
      type: 'integer',
      minimum: 1,
      maximum: LIMITS.tableRows,
    }),
  },
  ['filter', 'fields'],
);

const OUTSIDE_STATE = closed(
  {
    $reserve: described('The most bytes that it may save.', {
      type: 'integer',
      minimum: 1,
      maximum: LIMITS.outsideBytes,
    }),
    $library: described('What decides the meaning of its bytes, as in market@2.1.', {
      type: 'string',
      pattern: LIBRARY.source,
    }),
  },
  ['$reserve'],
);

function record(section: RecordSection): Json {
  const { holds, recordOptions, fieldOptions } = SECTIONS[section];
  const plain = definition(`${holds}Type`);
  const type = fieldOptions.includes('reserve') ? { anyOf: [plain, definition('collectionType')] } : plain;
  const lists = holds === 'payload' ? [collectionType('list', PAYLOAD_TYPES)] : [];
  const options = pick(
    { ...FIELD_OPTIONS, type: { anyOf: [type, { enum: ['text', 'string'] }, ...lists] } },
    fieldOptions,
  );
  const forms = [type, closed(options, ['type']), ...(section === 'components' ? [EVENT] : [])];
  const required = REQUIRED_OPTIONS[section];
  return {
    ...(required
      ? { type: 'object', required, minProperties: required.length + 1 }
      : { type: ['object', 'null'] }),
    properties: pick(section === 'signals' ? SIGNAL_OPTIONS : RECORD_OPTIONS, recordOptions),
    propertyNames: {
      anyOf: [definition('fieldName'), ...recordOptions.map((option) => ({ const: option }))],
    },
    additionalProperties: { anyOf: forms },
  };
}

function namedSection(description: string, limit: number, member: Json, names = 'className'): Json {
  return described(description, {
    type: ['object', 'null'],
    maxProperties: limit,
    propertyNames: definition(names),
    additionalProperties: member,
  });
}

/** The contents of `ecs.schema.json`, built from the parser's own tables. */
export function buildJsonSchema(): Json {
  const records = RECORD_SECTIONS.map((section): [string, Json] => [
    section,
    namedSection(SECTION_HELP[section], LIMITS[section], record(section)),
  ]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Retick schema',
    ...closed({
      $schema: {},
      projectName: described('A name for people; not in the hash.', {
        type: ['string', 'number', 'boolean', 'null'],
      }),
      simulationType: described('The physics that runs in each tick; raw for none.', {
        enum: ['raw', ...SIMULATION_TYPES],
      }),
      enums: namedSection('Types whose values have names.', LIMITS.enums, ENUM, 'typeName'),
      structs: namedSection('Types made of members of a fixed size.', LIMITS.structs, STRUCT, 'typeName'),
      ...Object.fromEntries(records),
      outsideState: namedSection(
        'Objects that save to bytes and load from them.',
        LIMITS.outsideState,
        OUTSIDE_STATE,
      ),
      rewinds: namedSection(
        'The recent past of some entities, for lag compensation.',
        LIMITS.rewinds,
        REWIND,
      ),
      filters: namedSection('Entities that have some components and lack others.', LIMITS.filters, {
        ...closed({ include: COMPONENT_LIST, exclude: COMPONENT_LIST }),
        type: ['object', 'null'],
      }),
    }),
    patternProperties: { '^x-': described('Ignored; a place for anchors.', {}) },
    definitions: {
      className: name('class'),
      typeName: { ...name('class'), pattern: `^${TYPE_NAME}$` },
      fieldName: name('field'),
      stateType: fieldType(SCALAR_TYPES),
      collectionType: described(
        'list<T>, or map<T> with int32 keys.',
        collectionType('list|map', SCALAR_TYPES),
      ),
      payloadType: fieldType(PAYLOAD_TYPES),
      replication: REPLICATION,
      formerNames: FORMER_NAMES,
    },
  };
}
