-- Admits whoever's turn has come, does what is asked, and says where one customer stands. One
-- script, so that any number of web processes share one even pace, and no worker has to run for
-- the queue to move. `queue.py` describes the question and the answer.
local state, queue, admitted, turn_ids, used, restored, claims, seen = unpack(KEYS)
local ask = cjson.decode(ARGV[1])
local customer = ask.customer

local DAY = 86400
local REGROUP_SECONDS = 10 -- For those at the front to bring their tickets back.
local LONGEST_SILENCE = 60
local GONE_SECONDS = 900 -- No unit waits for someone who has not asked for so long.
local HEAD_START = 2 ^ 52 -- More than any arrival's number, so invited customers' places are below 0.

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local room, changed = {free = math.huge, early_free = math.huge}, false
local fields = redis.call('HGETALL', state)
for i = 1, #fields, 2 do room[fields[i]] = tonumber(fields[i + 1]) or fields[i + 1] end

local function exact(number) return string.format('%.17g', number) end

local function store(field, value)
  room[field], changed = value, true
  redis.call('HSET', state, field, type(value) == 'number' and exact(value) or value)
end

-- With early access the room starts before the sale opens, and until then admits only the invited.
local function has_early_access() return (room.early_at or 0) > 0 end
local function is_early() return has_early_access() and now < room.opens_at end
-- Once its cap is used up, the invited keep their places and their turns for the opening.
local function admits_early() return has_early_access() and room.early_free > 0 end
local function starts_at() return admits_early() and room.early_at or room.opens_at end

local function is_empty()
  if is_early() then return redis.call('ZCOUNT', queue, '-inf', '(0') == 0 end
  return redis.call('EXISTS', queue) == 0
end

-- Turns and the pace are timed by the room's own clock, which stands still while the sale is
-- paused, withdrawn or not yet open. So none of these costs anyone a moment, or saves up a burst.
local function is_halted() return room.paused == 1 or room.published == 0 or room.rate == 0 end
local function is_running() return not is_halted() and now >= starts_at() end

local function behind()
  local stood_until = is_halted() and now or math.min(now, starts_at())
  return room.behind + math.max(0, stood_until - room.since)
end

local function clock() return now - behind() end

-- Call before changing anything that `behind` depends on.
local function settle_clock()
  store('behind', behind())
  store('since', now)
end

local function admit_nobody_before(moment)
  store('idle_until', math.max(room.idle_until or 0, moment))
end

local function next_turn()
  return math.max((room.last_turn or 0) + 60 / room.rate, room.idle_until or clock())
end

local function forget_turn(who)
  redis.call('ZREM', admitted, who)
  redis.call('HDEL', turn_ids, who)
  redis.call('SREM', used, who)
  redis.call('ZREM', claims, who)
end

-- From the moment that nothing is left, the room rations: each turn then claims one unit that has
-- come back, until its owner orders or it runs out.
local function units() return is_early() and math.min(room.free, room.early_free) or room.free end
local function is_rationed() return (room.rationed_at or 0) > 0 end
local function unclaimed() return units() - redis.call('ZCOUNT', claims, '(' .. exact(clock()), '+inf') end

local function has_gone(who)
  return now > math.max(tonumber(redis.call('HGET', seen, who)) or 0, room.rationed_at) + GONE_SECONDS
end

local function stop_rationing()
  store('rationed_at', 0)
  redis.call('DEL', claims, seen)
end

-- Units may come back at any moment, and the first in line should not wait for a sweep.
local function fresh_seconds()
  return is_rationed() and is_running() and not is_empty() and 1 or room.fresh_seconds
end

local function has_unit_for_the_next()
  if units() <= 0 and not is_rationed() then store('rationed_at', now) end
  local stands = is_rationed() and unclaimed() <= 0
  if stands ~= (room.stands == 1) then -- No turn is dated from the time that it stood still.
    store('stands', stands and 1 or 0)
    admit_nobody_before(clock())
  end
  return not stands
end

local function admit_those_due()
  if not is_running() then return end
  if is_early() ~= (room.was_early == 1) then -- The public saves up no turns while it is held back.
    store('was_early', is_early() and 1 or 0)
    admit_nobody_before(clock())
    stop_rationing()
  end
  for _ = 1, 1000 do
    if not has_unit_for_the_next() then return end
    local turn = next_turn()
    if turn > clock() or (is_early() and is_empty()) then return end
    local first = redis.call('ZPOPMIN', queue)[1]
    if not first then return end
    redis.call('ZADD', admitted, exact(turn + room.turn_seconds), first)
    if is_rationed() and not has_gone(first) then
      redis.call('ZADD', claims, exact(turn + room.turn_seconds), first)
    end
    store('last_turn', turn)
  end
end

local function others_wait() return not is_empty() or now < (room.regroup_until or 0) end

local function has_turn()
  return (tonumber(redis.call('ZSCORE', admitted, customer)) or 0) > clock()
end

local function store_terms()
  for field, value in pairs(ask.terms) do
    if room[field] ~= value then store(field, value) end
  end
  store('refresh_at', now + fresh_seconds())
end

-- The room is new, or Redis has lost it.
local function found_room()
  store_terms()
  store('founded_at', now)
  store('since', now)
  store('behind', 0)
  admit_nobody_before(now)
  for _, turn in ipairs(ask.turns) do
    local deadline = now + turn.seconds_left
    if redis.call('ZADD', admitted, 'NX', exact(turn.used and now or deadline), turn.customer) == 1 then
      redis.call('HSET', turn_ids, turn.customer, turn.id)
      store('last_turn', math.max(room.last_turn or 0, math.min(now, deadline - room.turn_seconds)))
      store('regroup_until', now + REGROUP_SECONDS)
    end
  end
end

local function change_terms()
  if ask.terms.read_at < room.read_at then return end -- A slow reader must not undo an edit.
  if ask.terms.rate ~= room.rate then admit_nobody_before(clock()) end
  if is_rationed() and room.opens_at <= now and ask.terms.opens_at > now then
    -- A new opening. Those who left the last one would stand in the way of its buyers.
    for _, who in ipairs(redis.call('ZRANGE', queue, 0, -1)) do
      if has_gone(who) then redis.call('ZREM', queue, who) end
    end
    stop_rationing()
  end
  settle_clock()
  store_terms()
  for _, who in ipairs(redis.call('ZRANGEBYSCORE', admitted, 0, clock() - DAY, 'LIMIT', 0, 1000)) do
    forget_turn(who)
  end
end

local function take_units(line)
  settle_clock()
  if line.counted then store('free', room.free - line.units) end
  if is_early() then store('early_free', room.early_free - line.units) end
  if units() <= 0 then
    if not is_rationed() then store('rationed_at', now) end
    store('refresh_at', math.min(room.refresh_at, now - 0.001)) -- For the wording of the supply.
  end
  redis.call('ZREM', claims, line.customer)
end

local function use_turn(turn)
  local is_current = redis.call('HGET', turn_ids, turn.customer) == turn.id
  if is_current and redis.call('SADD', used, turn.customer) == 1 then
    changed = true
    if others_wait() then redis.call('ZADD', admitted, 'LT', exact(clock() - 1), turn.customer) end
  end
end

local function take_place(place)
  -- Turns that nobody was waiting for are not saved up for a later burst.
  if is_empty() then admit_nobody_before(clock()) end
  forget_turn(customer)
  redis.call('ZADD', queue, 'LT', place, customer)
  changed = true
end

local function join()
  local place = tonumber(redis.call('ZSCORE', queue, customer))
  if place and (place < 0 or not ask.invited) then return end
  if has_turn() then
    if redis.call('SISMEMBER', used, customer) == 0 then return end
    if not others_wait() then -- What is left of their time becomes a turn of its own.
      local deadline = redis.call('ZSCORE', admitted, customer)
      forget_turn(customer)
      return redis.call('ZADD', admitted, exact(deadline + 0.001), customer)
    end
  end
  -- A place counts from when it was asked for, but after a turn it is always at the back.
  local waited = not redis.call('ZSCORE', admitted, customer) and ask.waited
  local asked_at = now - (waited or 0)
  -- Those who come before the opening draw a lot below 1. The rest are numbered by the
  -- microsecond, so that a restored place is ahead of all who came since.
  if ask.invited and asked_at < starts_at() then return take_place(exact(-HEAD_START * (1 + ask.lot))) end
  if not ask.invited and asked_at < room.opens_at then return take_place(exact(ask.lot)) end
  store('arrivals', math.max((room.arrivals or 0) + 1, time[1] * 1e6 + time[2]))
  local number = room.arrivals - math.floor((waited or 0) * 1e6)
  take_place(exact(number - (ask.invited and HEAD_START or 0)))
end

local function place_was_lost(ticket)
  if now > ticket.issued_at + DAY or has_turn() then return false end
  local place = redis.call('ZSCORE', queue, customer)
  if place and tonumber(place) <= tonumber(ticket.place) then return false end
  local is_known = place or redis.call('ZSCORE', admitted, customer)
  if is_known and ticket.issued_at >= room.founded_at then return false end
  return redis.call('SISMEMBER', restored, customer .. ':' .. ticket.place) == 0
end

local function restore(ticket)
  redis.call('SADD', restored, customer .. ':' .. ticket.place)
  changed = true
  if ticket.spent then return end
  if not room.regrouped then -- Or whoever polls first would be the first to go in.
    store('regrouped', 1)
    store('regroup_until', now + REGROUP_SECONDS)
    admit_nobody_before(clock() + REGROUP_SECONDS)
  end
  take_place(ticket.place)
end

local must_refresh = false
if not room.founded_at then
  if not ask.founding then return cjson.encode({needs = 'room'}) end
  found_room()
else
  -- Not even a sweep has come, so the shop was down. Turns given for that time would be wasted.
  if now > room.refresh_at + LONGEST_SILENCE then admit_nobody_before(clock()) end
  admit_those_due() -- Under the terms that held until now.
  if ask.terms then
    change_terms()
  elseif now > room.refresh_at then -- One caller reads the product again, for all.
    must_refresh = true
    if not ask.without_sql then store('refresh_at', now + fresh_seconds()) end
  end
end

if ask.recorded and redis.call('ZSCORE', admitted, customer) == ask.recorded.deadline then
  redis.call('HSET', turn_ids, customer, ask.recorded.id)
  changed = true
end
for _, turn in ipairs(ask.turns or {}) do
  if turn.used then use_turn(turn) end
end

for _, line in ipairs(ask.taken or {}) do take_units(line) end

local needs = nil
if ask.ticket and place_was_lost(ask.ticket) then
  if ask.ticket.spent == nil then needs = 'ticket' else restore(ask.ticket) end
end
if ask.lot and room.rate > 0 and not needs then
  if is_early() and ask.invited == nil then needs = 'invitation' else join() end
end

if is_rationed() and redis.call('ZSCORE', queue, customer) then
  changed = redis.call('HSET', seen, customer, math.floor(now)) == 1 or changed
  if room.refresh_at > now + fresh_seconds() then store('refresh_at', now + fresh_seconds()) end
end

if changed then
  admit_those_due()
  local seconds = math.ceil(math.max(0, room.opens_at - now) + room.turn_seconds) + DAY
  for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, seconds) end
end

local answer = {
  needs = needs, must_refresh = must_refresh, now = exact(now), supply = room.supply,
  rate = room.rate, published = room.published, paused = room.paused, waitlist = room.waitlist,
  opens_at = room.opens_at, ends_at = room.ends_at,
}
if room.free <= 0 and room.supply == 'available' then answer.supply = 'all_held' end -- Until it is read.
local ahead = redis.call('ZRANK', queue, customer)
local deadline = not ahead and redis.call('ZSCORE', admitted, customer)
if ahead and room.rate > 0 then
  answer.position, answer.place = ahead + 1, redis.call('ZSCORE', queue, customer)
  answer.seconds_to_go = math.max(0, next_turn() - clock()) + ahead * 60 / room.rate
  answer.stands_still = is_rationed() and is_running() and ahead >= unclaimed()
elseif deadline then
  answer.deadline, answer.turn_id = deadline, redis.call('HGET', turn_ids, customer) or nil
  answer.turn_ends_at = exact(deadline + behind())
  answer.used, answer.others_wait = redis.call('SISMEMBER', used, customer) == 1, others_wait()
end
if is_early() and (deadline or (tonumber(answer.place) or 0) < 0) then
  answer.opens_at, answer.early_used_up = starts_at(), not admits_early()
end
return cjson.encode(answer)
