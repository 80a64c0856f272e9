/**
 * The directory's operations, each one atomic. After a prefix, the keys are:
 *
 *   generation                 hash of its name, and bornMs
 *   ended:<match id>           the id of the relay that ended the match
 *   <generation>:relays        hash of relay id to JSON with `info` and `untilMs`, the end of its lease
 *   <generation>:room:<code>   hash of owner, epoch, storedMs, label, facts, log, checkpointKey and checkpoint
 *   <generation>:tail:<code>   sorted set of the stretches of the log since that store, by their last ticks
 *   <generation>:queue:<name>  hash of entry id to JSON with `relayId`, `sinceMs`, `applicant` and `reservation`
 *   <generation>:public:<id>   JSON, a relay's public rooms
 *
 * All but the first expire. Leases and waits are measured by Redis's clock, so the relays' clocks need not agree.
 */
import { ENDED_TTL_MS, LEASE_MS, PUBLISHED_TTL_MS, ROOM_TTL_MS } from './directory.js';

const PRELUDE = `
local root, operation = ARGV[1], ARGV[2]
local prefix = root .. generation .. ':'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local current = redis.call('HMGET', root .. 'generation', 'name', 'bornMs')
if operation ~= 'succeed' and current[1] ~= generation then
  return redis.error_reply('ERR Redis has lost the data that this relay was using')
end
local function liveRelay(id)
  local json = id and redis.call('HGET', prefix .. 'relays', id)
  local lease = json and cjson.decode(json)
  return lease and lease.untilMs > now and lease.info
end
local function permits(key, relayId, epoch)
  local held = redis.call('HMGET', key, 'owner', 'epoch')
  if not held[2] or tonumber(held[2]) < tonumber(epoch) then return true end
  return held[2] == epoch and (held[1] == relayId or held[1] == '')
end
local function lists(key, matchId)
  local label = redis.call('HGET', key, 'label')
  return label and cjson.decode(label).matchId == matchId
end
local function enderOf(matchId)
  return redis.call('GET', root .. 'ended:' .. matchId)
end
local function look(key, relayId)
  local ownerId, epoch, json = unpack(redis.call('HMGET', key, 'owner', 'epoch', 'label'))
  local label = json and cjson.decode(json)
  local finished = label and not label.ended and enderOf(label.matchId)
  return ownerId ~= relayId and liveRelay(ownerId), tonumber(epoch or 0), not finished and json
end
local operations = {}`;

/** Each begins with its parameters. */
const OPERATIONS = {
  succeed: `(previous)
if (current[1] or '') ~= previous then return 0 end
redis.call('HSET', root .. 'generation', 'name', generation, 'bornMs', now)
return 1`,

  age: `() return now - current[2]`,

  renew: `(relayId, info)
local key = prefix .. 'relays'
local lapsed = liveRelay(relayId) and 0 or 1
redis.call('HSET', key, relayId, cjson.encode({ info = info, untilMs = now + ${LEASE_MS} }))
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
local live = {}
for _, id in ipairs(redis.call('HKEYS', key)) do
  local other = liveRelay(id)
  if other then table.insert(live, other) else redis.call('HDEL', key, id) end
end
return { lapsed, live }`,

  retire: `(relayId) return redis.call('HDEL', prefix .. 'relays', relayId)`,

  claim: `(code, relayId, create)
local key = prefix .. 'room:' .. code
local owner, epoch, label = look(key, relayId)
if owner then return { 'elsewhere', epoch, owner } end
if label then return { 'orphan', epoch, label, now - redis.call('HGET', key, 'storedMs') } end
if create ~= '1' then return { 'none' } end
redis.call('DEL', key, prefix .. 'tail:' .. code)
redis.call('HSET', key, 'owner', relayId, 'epoch', epoch + 1)
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
return { 'created', epoch + 1 }`,

  take: `(code, relayId, epoch)
local key = prefix .. 'room:' .. code
local owner, lastEpoch, label = look(key, relayId)
if owner or not label or tonumber(epoch) ~= lastEpoch + 1 then return {} end
redis.call('HSET', key, 'owner', relayId, 'epoch', epoch)
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
local fields = redis.call('HMGET', key, 'label', 'facts', 'log', 'checkpointKey', 'checkpoint')
for _, stretch in ipairs(redis.call('ZRANGE', prefix .. 'tail:' .. code, 0, -1)) do table.insert(fields, stretch) end
return fields`,

  store: `(code, relayId, epoch, json, facts, log, sealedTick, checkpointKey, checkpoint)
local key, label = prefix .. 'room:' .. code, cjson.decode(json)
if not label.ended and (enderOf(label.matchId) or relayId) ~= relayId then return 'taken' end
if not permits(key, relayId, epoch) then return lists(key, label.matchId) and 'taken' or 'displaced' end
if checkpoint then
  redis.call('HSET', key, 'checkpointKey', checkpointKey, 'checkpoint', checkpoint)
elseif redis.call('HGET', key, 'checkpointKey') ~= checkpointKey then
  return 'needs checkpoint'
end
local owner = label.handedOver and '' or relayId
redis.call('HSET', key, 'owner', owner, 'epoch', epoch, 'storedMs', now, 'label', json, 'facts', facts, 'log', log)
redis.call('PEXPIRE', key, ${ROOM_TTL_MS})
redis.call('ZREMRANGEBYSCORE', prefix .. 'tail:' .. code, '-inf', sealedTick)
return 'stored'`,

  append: `(code, relayId, epoch, sealedTick, stretch)
if not permits(prefix .. 'room:' .. code, relayId, epoch) then return 0 end
redis.call('ZADD', prefix .. 'tail:' .. code, sealedTick, stretch)
redis.call('PEXPIRE', prefix .. 'tail:' .. code, ${ROOM_TTL_MS})
return 1`,

  finish: `(code, relayId, epoch, matchId)
local key = prefix .. 'room:' .. code
if permits(key, relayId, epoch) or not lists(key, matchId) then
  redis.call('SET', root .. 'ended:' .. matchId, relayId, 'NX', 'PX', ${ENDED_TTL_MS})
end
return enderOf(matchId) == relayId and 1 or 0`,

  remove: `(code, relayId, epoch)
local key = prefix .. 'room:' .. code
return permits(key, relayId, epoch) and redis.call('DEL', key, prefix .. 'tail:' .. code) or 0`,

  syncQueue: `(queue, relayId, applicants)
local key, present = prefix .. 'queue:' .. queue, {}
for id, applicant in pairs(cjson.decode(applicants)) do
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

  publishRooms: `(relayId, json) return redis.call('SET', prefix .. 'public:' .. relayId, json, 'PX', ${PUBLISHED_TTL_MS})`,

  publishedRooms: `(relayId)
local lists = {}
for _, id in ipairs(redis.call('HKEYS', prefix .. 'relays')) do
  local json = id ~= relayId and liveRelay(id) and redis.call('GET', prefix .. 'public:' .. id)
  if json then table.insert(lists, json) end
end
return lists`,

  assign: `(queue, reservations)
local key, entries = prefix .. 'queue:' .. queue, {}
for id, reservation in pairs(cjson.decode(reservations)) do
  local json = redis.call('HGET', key, id)
  local entry = json and cjson.decode(json)
  if not entry or entry.reservation then return 0 end
  entry.reservation = reservation
  entries[id] = cjson.encode(entry)
end
for id, json in pairs(entries) do redis.call('HSET', key, id, json) end
return 1`,
};

export type Operation = keyof typeof OPERATIONS;

/** Its arguments are the prefix of the keys, an operation, and that one's own. */
export function scriptOf(generation: string): string {
  return [
    `local generation = ${JSON.stringify(generation)}`,
    PRELUDE,
    ...Object.entries(OPERATIONS).map(([name, body]) => `function operations.${name}${body} end`),
    'return operations[operation](unpack(ARGV, 3))',
  ].join('\n');
}
