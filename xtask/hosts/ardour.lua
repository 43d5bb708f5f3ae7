-- ardour7-lua ardour.lua FOLDER PLUGIN...  makes a project: one MIDI track through the plugins,
--                                          each with its preset "test", into an audio track
-- ardour7-lua ardour.lua FOLDER            opens it again
-- Either way it then records one note on the audio track. Ardour can do one project a process.

local folder = arg[1]

local function create()
  assert(AudioEngine:set_backend("None (Dummy)", "", ""))
  local session = assert(create_session(folder, "project", 44100))
  local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  local stereo = ARDOUR.ChanCount(ARDOUR.DataType("audio"), 2)
  local last, normal = ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal
  local instrument = ARDOUR.LuaAPI.new_plugin_info(arg[2], ARDOUR.PluginType.VST3)
  assert(not instrument:isnil(), "Ardour did not find the instrument")
  local keys = session:new_midi_track(midi, stereo, true, instrument, nil, nil, 1, "keys", last, normal, true):front()
  for index = 3, #arg do
    local effect = ARDOUR.LuaAPI.new_plugin(session, arg[index], ARDOUR.PluginType.VST3, "")
    assert(keys:add_processor_by_index(effect, index - 2, nil, true) == 0)
  end
  for index = 2, #arg do
    local plugin = keys:nth_plugin(index - 2):to_insert():plugin(0)
    assert(plugin:name() == arg[index])
    plugin:get_info():get_presets(false)
    assert(plugin:load_preset(plugin:preset_by_label("test")), "no preset for " .. arg[index])
  end
  local tape = session:new_audio_track(2, 2, nil, 1, "tape", last, normal, true):front()
  tape:input():disconnect_all(nil)
  for side = 0, 1 do
    assert(tape:input():audio(side):connect(keys:output():audio(side):name()) == 0)
  end
  sleep(0.5)
  assert(session:save_state("", false, false, false, false, false) == 0)
  return session
end

local function reopen()
  assert(AudioEngine:set_backend("None (Dummy)", "", ""))
  return assert(load_session(folder, "project"))
end

local session = #arg > 1 and create() or reopen()
local keys = session:route_by_name("keys"):to_track():to_midi_track()

-- By the project's own clock, which falls behind the wall's on a busy machine.
local function roll(seconds)
  local target = session:transport_sample() + seconds * 44100
  while session:transport_sample() < target do sleep(0.01) end
end

local function send(status, velocity)
  local bytes = C.ByteVector()
  bytes:add({ status, 60, velocity })
  assert(keys:write_immediate_event(Evoral.EventType.MIDI_EVENT, 3, bytes:to_array()))
end

session:route_by_name("tape"):rec_enable_control():set_value(1, PBD.GroupControlDisposition.NoGroup)
sleep(0.5)
session:maybe_enable_record(false)
session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
roll(0.3)
send(0x90, 100)
roll(0.7)
send(0x80, 0)
roll(1)
session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)
while session:transport_rolling() or session:actively_recording() do sleep(0.01) end
sleep(1)
close_session()
