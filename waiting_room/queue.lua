-- Admits whoever's turn has come, then says where one customer stands. One script, so that any
-- number of web processes share one even pace, and no worker has to run for the queue to move.
local queue, admitted, state = KEYS[1], KEYS[2], KEYS[3]
local customer, joining, lot = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3])
local interval, opens_at, paused = tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6] == '1'
local admission_seconds = tonumber(ARGV[7])

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function store(field, moment)
  redis.call('HSET', state, field, string.format('%.6f', moment))
end

local function admit_those_due()
  -- Turns that nobody was waiting for are not saved up for a later burst.
  if paused or redis.call('EXISTS', queue) == 0 then return end
  local last, idle = unpack(redis.call('HMGET', state, 'last_turn', 'idle_until'))
  local turn = math.max((tonumber(last) or 0) + interval, tonumber(idle) or now, opens_at)
  for _ = 1, 1000 do
    if turn > now then break end
    local first = redis.call('ZPOPMIN', queue)[1]
    if not first then break end
    redis.call('ZADD', admitted, turn + admission_seconds, first)
    store('last_turn', turn)
    turn = turn + interval
  end
end

local function admitted_until()
  local deadline = redis.call('ZSCORE', admitted, customer)
  return deadline and tonumber(deadline) > now and deadline
end

admit_those_due()
if paused and redis.call('EXISTS', queue) == 1 then store('idle_until', now) end

if joining and not admitted_until() and not redis.call('ZSCORE', queue, customer) then
  if redis.call('EXISTS', queue) == 0 then store('idle_until', now) end
  -- Those who come before the opening draw a lot below 1. The rest are numbered from 1.
  local place = now < opens_at and lot or redis.call('HINCRBY', state, 'arrivals', 1)
  redis.call('ZADD', queue, place, customer)
  redis.call('ZREMRANGEBYSCORE', admitted, '-inf', now)
  admit_those_due()
end

local keep_until = math.ceil(math.max(now, opens_at) + admission_seconds) + 86400
for _, key in ipairs(KEYS) do redis.call('EXPIREAT', key, keep_until) end

local ahead = redis.call('ZRANK', queue, customer)
return {admitted_until() or '', ahead and ahead + 1 or 0}
