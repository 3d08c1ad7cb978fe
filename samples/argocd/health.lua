-- Argo CD's health check for all of Karve's kinds. Argo CD gives it the resource as obj, and no string library.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Karve's operator has not seen this spec yet." }
end

local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end

local verdicts = {
  { type = "Stalled", is = "True", health = "Degraded" },
  { type = "Suspended", is = "True", health = "Suspended" },
  { type = "Reconciling", is = "True", health = "Progressing" },
  -- A Node that is down or unhealthy needs an admin; one that is silent or cordoned is expected back.
  {
    type = "Ready",
    is = "False",
    health = (status.state == "Down" or status.state == "Unhealthy") and "Degraded" or "Progressing",
  },
}
for _, verdict in ipairs(verdicts) do
  local condition = conditions[verdict.type]
  if condition ~= nil and condition.status == verdict.is then
    return { status = verdict.health, message = condition.message ~= "" and condition.message or condition.reason }
  end
end
return { status = "Healthy", message = status.phase or status.reason or "" }
