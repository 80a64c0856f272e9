/**
 * The directory's operations, each one atomic. `ARGV[1]` is always the prefix of the keys:
 *
 *   relays        hash of relay id to its JSON, which has `untilMs`, the end of its lease
 *   room:<code>   hash of owner, epoch, facts, log, checkpointKey, checkpoint and handedOver
 *   queue:<name>  hash of entry id to JSON with `relayId`, `sinceMs`, `applicant` and `reservation`
 *
 * Leases and waits are measured by Redis's clock, so the relays' clocks need not agree.
 */
import { LEASE_MS, ROOM_TTL_MS } from './directory.js';

const PRELUDE = `
local prefix = ARGV[1]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function liveRelay(id)
  local json = id and redis.call('HGET', prefix .. 'relays', id)
  local relay = json and cjson.decode(json)
  return relay and relay.untilMs > now and relay
end
local function permits(key, relayId, epoch)
  local held = redis.call('HMGET', key, 'owner', 'epoch')
  if not held[2] or tonumber(held[2]) < tonumber(epoch) then return true end
  return held[2] == epoch and (held[1] == relayId or held[1] == '')
end
`;

const BODIES = {
  renew: `
local key, relay = prefix .. 'relays', cjson.decode(ARGV[2])
local lapsed = liveRelay(relay.id) and 0 or 1
relay.untilMs = now + ${LEASE_MS}
redis.call('HSET', key, relay.id, cjson.encode(relay))
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
local live = {}
for _, json in ipairs(redis.call('HVALS', key)) do
  local other = cjson.decode(json)
  if other.untilMs > now then table.insert(live, json) else redis.call('HDEL', key, other.id) end
end
return { lapsed, live }`,

  retire: `return redis.call('HDEL', prefix .. 'relays', ARGV[2])`,

  claim: `
local key, relayId, mode = prefix .. 'room:' .. ARGV[2], ARGV[3], ARGV[4]
local ownerId = redis.call('HGET', key, 'owner')
local owner = ownerId ~= relayId and liveRelay(ownerId)
if owner then return { 'elsewhere', owner.url } end
local stored = redis.call('HEXISTS', key, 'facts') == 1
if mode == 'find' or (mode == 'take' and not stored) then return { 'none' } end
local epoch = redis.call('HINCRBY', key, 'epoch', 1)
redis.call('HSET', key, 'owner', relayId)
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
if not stored then return { 'created', epoch } end
return { 'taken', epoch, redis.call('HMGET', key, 'facts', 'log', 'checkpointKey', 'checkpoint', 'handedOver') }`,

  store: `
local key, relayId, epoch = prefix .. 'room:' .. ARGV[2], ARGV[3], ARGV[4]
local handedOver, checkpointKey, checkpoint = ARGV[7], ARGV[8], ARGV[9]
if not permits(key, relayId, epoch) then return 'fenced' end
if checkpoint then
  redis.call('HSET', key, 'checkpointKey', checkpointKey, 'checkpoint', checkpoint)
elseif redis.call('HGET', key, 'checkpointKey') ~= checkpointKey then
  return 'needs checkpoint'
end
local owner = handedOver == '1' and '' or relayId
redis.call('HSET', key, 'owner', owner, 'epoch', epoch, 'facts', ARGV[5], 'log', ARGV[6], 'handedOver', handedOver)
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
return 'stored'`,

  remove: `
local key = prefix .. 'room:' .. ARGV[2]
return permits(key, ARGV[3], ARGV[4]) and redis.call('DEL', key) or 0`,

  syncQueue: `
local key, relayId = prefix .. 'queue:' .. ARGV[2], ARGV[3]
local present = {}
for id, applicant in pairs(cjson.decode(ARGV[4])) do
  present[id] = true
  redis.call('HSETNX', key, id, cjson.encode({ relayId = relayId, sinceMs = now, applicant = applicant }))
end
local fields, entries, alive = redis.call('HGETALL', key), {}, {}
for i = 1, #fields, 2 do
  local entry = cjson.decode(fields[i + 1])
  if alive[entry.relayId] == nil then alive[entry.relayId] = liveRelay(entry.relayId) and true or false end
  local stays = alive[entry.relayId]
  if entry.relayId == relayId then stays = present[fields[i]] end
  if stays then
    table.insert(entries, { entry.applicant, now - entry.sinceMs, entry.reservation or '' })
  else
    redis.call('HDEL', key, fields[i])
  end
end
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
return entries`,

  assign: `
local key, entries = prefix .. 'queue:' .. ARGV[2], {}
for id, reservation in pairs(cjson.decode(ARGV[3])) do
  local json = redis.call('HGET', key, id)
  local entry = json and cjson.decode(json)
  if not entry or entry.reservation then return 0 end
  entry.reservation = reservation
  entries[id] = cjson.encode(entry)
end
for id, json in pairs(entries) do redis.call('HSET', key, id, json) end
return 1`,
};

export type ScriptName = keyof typeof BODIES;

export const SCRIPTS = Object.entries(BODIES).map(([name, body]) => ({ name, lua: PRELUDE + body }));
