import {
  type ComponentSchema,
  isPool,
  type RecordSchema,
  type Replication,
  type Schema,
  stateRecords,
} from '../../../schema/model.js';
import type { RefereeRules } from '../../../ts/network/replication/index.js';

/** Who gets one part of the world: every replica, some of them, or none. */
type Reach = 'all' | 'some' | 'none';

const UNCONDITIONAL: readonly Replication['condition'][] = [
  'always',
  'serverAuthority',
  'clientAuthority',
  'multicast',
];

function reachOf(condition: Replication['condition'] | undefined): Reach {
  return condition === undefined ? 'none' : UNCONDITIONAL.includes(condition) ? 'all' : 'some';
}

function fieldReaches({ fields }: RecordSchema): Reach[] {
  const counts = new Set(fields.map(({ variable }) => variable?.countField));
  return fields.filter(({ name }) => !counts.has(name)).map(({ replicate }) => reachOf(replicate?.condition));
}

function componentReaches(component: ComponentSchema): Reach[] {
  const { fields, tagCondition, events = [] } = component;
  const own = fields.length === 0 ? [reachOf(tagCondition)] : fieldReaches(component);
  return [...own, ...events.map(({ condition }) => (condition === 'multicast' ? 'all' : 'some'))];
}

function hidesSignals({ signals, components }: Schema): boolean {
  const eventTypes = new Set(components.flatMap(({ events = [] }) => events.map(({ signal }) => signal)));
  return signals.some(({ name, fields, replicate }) => {
    const namesEntities = fields.some(({ type }) => type === 'entity');
    return !eventTypes.has(name) && !(replicate ?? namesEntities);
  });
}

/** Whether a game is made for replicas and keeps something from them, which a client that simulates would see. */
export function hasSecrets(schema: Schema, rules: RefereeRules = {}): boolean {
  if (rules.relevance !== undefined || rules.serverSignals?.length) return true;
  const reaches = [
    ...schema.components.flatMap(componentReaches),
    ...stateRecords(schema)
      .slice(schema.components.length)
      .filter((record) => !isPool(record) && !('rewind' in record))
      .flatMap(fieldReaches),
  ];
  const replicates = reaches.some((reach) => reach !== 'none');
  return replicates && (reaches.some((reach) => reach !== 'all') || hidesSignals(schema));
}
