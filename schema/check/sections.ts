const SHAPE = ['type', 'maxLength', 'optional'] as const;
const STATE_OPTIONS = [...SHAPE, 'default', 'replicate', 'renamedFrom'] as const;

export const FIELD_OPTIONS = [
  ...SHAPE,
  'default',
  'min',
  'max',
  'gpu',
  'replicate',
  'renamedFrom',
  'reserve',
] as const;
export const MEMBER_OPTIONS = ['type', 'default', 'min', 'max', 'renamedFrom'] as const;
export const RECORD_OPTIONS = [
  '$tracked',
  '$gpuLayout',
  '$replicate',
  '$held',
  '$seen',
  '$from',
  '$properties',
  '$identity',
  '$reserve',
  '$width',
  '$height',
  '$renamedFrom',
] as const;

export type FieldOption = (typeof FIELD_OPTIONS)[number];
export type RecordOption = (typeof RECORD_OPTIONS)[number];
export type RecordSection =
  'components' | 'singletons' | 'playerResources' | 'tables' | 'grids' | 'inputs' | 'signals';

interface SectionRules {
  /** State lives in the arena; a payload is a message of limited size that cannot own entities. */
  readonly holds: 'state' | 'payload';
  readonly recordOptions: readonly RecordOption[];
  readonly fieldOptions: readonly FieldOption[];
}

const RESOURCE: SectionRules = {
  holds: 'state',
  recordOptions: ['$replicate', '$renamedFrom'],
  fieldOptions: [...STATE_OPTIONS, 'reserve'],
};

/** What each section allows. The parser and the JSON Schema both follow this table. */
export const SECTIONS: Record<RecordSection, SectionRules> = {
  components: {
    holds: 'state',
    recordOptions: ['$tracked', '$gpuLayout', '$replicate', '$renamedFrom'],
    fieldOptions: [...STATE_OPTIONS, 'gpu', 'reserve'],
  },
  singletons: RESOURCE,
  playerResources: RESOURCE,
  tables: {
    holds: 'state',
    recordOptions: ['$reserve', ...RESOURCE.recordOptions],
    fieldOptions: STATE_OPTIONS,
  },
  grids: {
    holds: 'state',
    recordOptions: ['$width', '$height', ...RESOURCE.recordOptions],
    fieldOptions: ['type', 'default', 'replicate', 'renamedFrom'],
  },
  inputs: {
    holds: 'payload',
    recordOptions: ['$held', '$seen', '$from', '$properties'],
    fieldOptions: [...SHAPE, 'min', 'max'],
  },
  signals: { holds: 'payload', recordOptions: ['$identity', '$replicate'], fieldOptions: SHAPE },
};

export const RECORD_SECTIONS = Object.keys(SECTIONS) as readonly RecordSection[];

export function sectionsAllowing(option: string): RecordSection[] {
  return RECORD_SECTIONS.filter((section) => {
    const { recordOptions, fieldOptions } = SECTIONS[section];
    return [...recordOptions, ...fieldOptions].some((allowed) => allowed === option);
  });
}
